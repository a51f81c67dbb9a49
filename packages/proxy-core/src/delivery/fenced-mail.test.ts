import { expect, test } from 'vitest';
import { ProxyTime } from '../session/settings.ts';
import { ShardLink } from '../session/shard-link.ts';
import { FencedMail } from './fenced-mail.ts';

function setUp() {
  const [time, a, b] = [new ProxyTime(10), new ShardLink('a'), new ShardLink('b')];
  const got = [];
  const fenced = new FencedMail({
    time,
    deliver: ({ number }, receivers) => got.push(...receivers.map(({ id }) => `${id} ${number}`)),
  });
  const send = (number, receivers) =>
    fenced.add({ from: 'ada', number, fence: { shard: 'a', number }, fencedShards: ['a', 'b'] }, receivers);
  const report = (host, number) => {
    host.fences.set('a', number);
    fenced.release();
    return got.splice(0);
  };
  return { time, a, b, send, report };
}

test("a message waits for its receivers' hosts, and for a lost fence only so long", () => {
  const { time, a, b, send, report } = setUp();
  send(1, [{ id: 'bo', host: b }]);
  send(2, [{ id: 'bo', host: b }]);
  expect(report(a, 2)).toEqual([]);
  expect(report(b, 1)).toEqual(['bo 1']);
  time.nowMs += time.patienceMs;
  expect(report(b, 1)).toEqual(['bo 2']);
});

test('a receiver that is changing hosts holds up nobody else, and gets its messages in order', () => {
  const { a, b, send, report } = setUp();
  const [stays, goes] = [
    { id: 'stays', host: a },
    { id: 'goes', host: a, nextHost: 'b' },
  ];
  send(1, [stays, goes]);
  expect(report(a, 1)).toEqual(['stays 1']);
  send(2, [stays, goes]);
  Object.assign(goes, { host: b, nextHost: undefined });
  expect(report(a, 2)).toEqual(['stays 2']);
  expect(report(b, 2)).toEqual(['goes 1', 'goes 2']);
});
