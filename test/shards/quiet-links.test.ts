import { expect, test } from 'vitest';
import { Shard } from '../../packages/shard-core/src/shard.ts';
import { DEFAULT_SETTINGS } from '../support/lockstep.ts';
import { crowdOf, inStrips } from './staging.ts';

test('a proxy gets one empty batch after the last with frames, and then none', () => {
  const sizes = [];
  const lockstep = inStrips(crowdOf('uniform', 20), [20], { onBatch: ({ frames }) => sizes.push(frames.length > 0) });
  lockstep.tick(30);
  sizes.length = 0;
  lockstep.setState(0, Uint8Array.of(49));
  lockstep.tick(30);
  expect(sizes).toEqual([true, false]);
});

test('a shard holds back what follows its word that a link is unused, until the proxy answers or dials again', () => {
  const sent = [];
  const shard = new Shard('a', DEFAULT_SETTINGS, { toPeer() {}, toProxy: (_, { body }) => sent.push(body.$case) });
  let nowMs = 0;
  const runUntilUnused = () => {
    for (sent.length = 0; sent.at(-1) !== 'unused' && nowMs < 60_000; nowMs += 100)
      shard.tick(nowMs, nowMs, { busy: 0, lateForMs: 0 });
    expect(sent.splice(0).at(-1)).toBe('unused');
    shard.fromPeer('b', { body: { $case: 'relayed', value: { proxy: 'p', last: true, dial: 'c' } } }, nowMs);
    expect(sent).toEqual([]);
  };
  shard.proxyUp('p', 0);
  runUntilUnused();
  shard.fromProxy('p', { body: { $case: 'note', value: { home: false, lasting: false, unreachable: [] } } }, nowMs);
  expect(sent).toEqual(['dial']);
  runUntilUnused();
  shard.proxyDown('p', nowMs);
  shard.proxyUp('p', nowMs);
  expect(sent).toEqual(['dial']);
});
