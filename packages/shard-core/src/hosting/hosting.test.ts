import { FrameKind, PackedReader } from '@kiwano/rpc/messages';
import { expect, test } from 'vitest';
import { asBatch } from '../../../../test/support/envelopes.ts';
import { Shard } from '../shard.ts';

const SETTINGS = { k: 3, tickHz: 10, lingerMs: 0, resumeGraceMs: 10_000, outlineResolution: 64 };

/** Two linked shards, of which the first hosts ada. What the first sends to its peer is held up. */
function twoShards() {
  const frames = [];
  const output = (toPeer) => ({
    toPeer,
    toProxy(proxy, { body }) {
      for (const frame = new PackedReader(body.value.frames); frame.next(); ) frames.push([proxy, frame.kind]);
    },
  });
  const old = new Shard(
    'old',
    SETTINGS,
    output(() => {}),
  );
  const far = new Shard(
    'far',
    SETTINGS,
    output((_, packet) => old.fromPeer('far', packet, 0)),
  );
  old.peerUp('far', 0);
  far.peerUp('old', 0);
  const insert = (shard, proxy, connection, more) => {
    const pose = { x: connection * 1e6, y: 0, z: Number.NaN, heading: Number.NaN, jumps: 0 };
    const epoch = { connection, insertion: 0, transfer: 0 };
    const record = { id: 'ada', host: '', proxy, session: 1, state: new Uint8Array(0), ...epoch, ...pose };
    shard.proxyUp(proxy, 0);
    shard.fromProxy(
      proxy,
      asBatch({ inserts: [{ record, lastInput: 0, ...more }], inputs: new Uint8Array(0), drops: [] }),
      0,
    );
    for (const each of [far, old]) each.tick(0, 0, { busy: 0, lateForMs: 0 });
  };
  insert(old, 'p1', 1, {});
  return { old, far, frames, insert };
}

test('an insert that supersedes unseats the old avatar within a tick, on a shard that it has never heard from', () => {
  const { old, far, frames, insert } = twoShards();
  insert(far, 'p2', 2, { supersedes: true });
  expect([old.hostedIds(), far.hostedIds()]).toEqual([[], ['ada']]);
  expect(frames).toContainEqual(['p1', FrameKind.replaced]);
});

test('an ordinary insert is not announced', () => {
  const { old, far, insert } = twoShards();
  insert(far, 'p2', 2, {});
  expect(old.hostedIds()).toEqual(['ada']);
});
