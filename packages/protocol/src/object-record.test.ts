import { expect, test } from 'vitest';
import { objectEntry, objectsRecord } from './object-record.ts';
import { ServerDecoder } from './server-decoder.ts';

const door = { id: 'd', x: 150, y: -1, state: Buffer.from('7'), version: 300, readOnly: true, expiresAt: 9 };

test('the objects record is pinned, so that a change is a decision', () => {
  const record = objectsRecord(5, true, ['g'], [objectEntry(door)]);
  expect(Buffer.from(record).toString('hex')).toBe('1311050101016701070164ac0201ac02090137');
  const set = [{ id: 'd', x: 1.5, y: -0.01, state: 7, version: 300, readOnly: true, expiresAt: 9 }];
  expect(new ServerDecoder().decode(record)).toEqual([
    { type: 'update', time: 5, objects: { whole: true, gone: ['g'], set } },
  ]);
});

test("a gateway's record of another space has a type of its own, which a reader of the first release skips", () => {
  const record = objectsRecord(5, false, ['g'], [], 'é');
  expect(Buffer.from(record).toString('hex')).toBe('1b0902c3a9050001016700');
  expect(new ServerDecoder().decode(record)).toEqual([
    { type: 'spaceObjects', space: 'é', time: 5, objects: { gone: ['g'] } },
  ]);
});

test("time never runs backwards between a proxy's clock and a shard's", () => {
  const update = (elapsedMs) => [2, 2, elapsedMs, 0];
  const objects = (unixMs) => objectsRecord(unixMs, false, [], []);
  const frame = Uint8Array.of(...update(10), ...objects(8), ...objects(25), ...update(10), ...update(10));
  expect(new ServerDecoder().decode(frame).map(({ time }) => time)).toEqual([10, 10, 25, 25, 30]);
});
