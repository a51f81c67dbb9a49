import { Section, ServerDecoder } from '@kiwano/protocol';
import { expect, test } from 'vitest';
import { Delivery } from './delivery.ts';

test('a held update shares one write with the next, and both keep their times', () => {
  const decoder = new ServerDecoder();
  const writes = [];
  const outlet = { queuedBytes: 0, unixMs: 0, close() {}, write: (records) => writes.push(decoder.decode(records)) };
  const delivery = new Delivery(outlet, 1024);
  const update = (sections, unixMs, hold) => delivery.update(Uint8Array.of(sections), 0, 1, unixMs, 0, hold);
  update(Section.reset, 100, true);
  update(0, 200, true);
  update(0, 300, false);
  expect(writes.map((messages) => messages.map(({ time }) => time))).toEqual([[100], [200, 300]]);
});
