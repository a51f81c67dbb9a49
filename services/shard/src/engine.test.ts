import { SILENCE_MS } from '@kiwano/rpc';
import { defaultSettings } from '@kiwano/runtime';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Engine } from './engine.ts';

test('a shard whose first news after a freeze is a new link starts over', () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  const ignore = () => {};
  const stalled = () => engine.run((shard, nowMs) => shard.peerDown('new', nowMs));
  const events = { toPeer: ignore, toProxy: ignore, phase: ignore, tick: ignore, stalled };
  const engine = new Engine('me', defaultSettings('shard'), events);
  onTestFinished(() => {
    engine.stop();
    vi.useRealTimers();
  });
  const frozen = engine.shard;
  vi.advanceTimersByTime(SILENCE_MS + 1);
  engine.run((shard, nowMs) => shard.peerUp('new', nowMs));
  expect(engine.shard).not.toBe(frozen);
});
