import { Outline, shapeOf } from '@kiwano/geometry';
import { DEFAULT_SPACE } from '@kiwano/protocol';
import { expect, test } from 'vitest';
import { Peers } from '../../../../shard-core/src/border/peers.ts';
import { PlaceFinder } from '../shard/place-finder.ts';

/** An empty shard with new links to `near`, whose outline holds the origin, to `far` and to `idle`. */
function emptyShard() {
  const time = { nowMs: 0, patienceMs: 2300 };
  const peers = new Peers();
  const table = { spaces: Object.assign(new Map(), { default: { isDefault: true } }) };
  const asked = [];
  const finder = new PlaceFinder({ time, table, peers, shape: shapeOf('plane'), toPeer: (id) => asked.push(id) });
  for (const [id, x] of Object.entries({ near: 0, far: 5000, idle: undefined })) {
    const peer = peers.add(id);
    finder.rememberLink(id);
    peer.status = { hosted: x === undefined ? 0 : 10 };
    if (x === undefined) continue;
    peer.zones.set(DEFAULT_SPACE, { outline: new Outline([x - 10, -10, x + 10, 10], false) });
    finder.rememberOutline(peer);
  }
  const askedAt = (nowMs) => {
    time.nowMs = nowMs;
    finder.search('proxy', { ticket: 1, x: 0, y: 0, radius: 100, space: DEFAULT_SPACE });
    return asked.splice(0).sort();
  };
  return { peers, askedAt };
}

test('a new peer is asked about any place, since it may have just handed over avatars there', () => {
  const { askedAt } = emptyShard();
  expect(askedAt(1499)).toEqual(['far', 'idle', 'near']);
  expect(askedAt(1500)).toEqual(['near']);
});

test('a peer that hosts avatars is asked about any place until its outline has come', () => {
  const { peers, askedAt } = emptyShard();
  peers.get('idle').status = { hosted: 17 };
  expect(askedAt(10_000)).toEqual(['idle', 'near']);
});
