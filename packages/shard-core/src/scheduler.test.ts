import { PeerPacket, SILENCE_MS } from '@kiwano/rpc/messages';
import { CORE_SETTINGS } from '@kiwano/runtime/pure';
import { expect, onTestFinished, test, vi } from 'vitest';
import { asPacket } from '../../../test/support/envelopes.ts';
import { SYSTEM_CLOCK } from '../../runtime/src/process/system-clock.ts';
import { Scheduler } from './scheduler.ts';

test('a shard whose first news after a freeze is a new link starts over', () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  const ignore = () => {};
  const stalled = () => scheduler.run((shard, nowMs) => shard.peerDown('new', nowMs));
  const events = { toPeer: ignore, toProxy: ignore, phaseDone: ignore, tickDone: ignore, stalled };
  const scheduler = new Scheduler({
    ...events,
    id: 'me',
    settings: CORE_SETTINGS.defaults('shard'),
    clock: SYSTEM_CLOCK,
    features: () => [],
  });
  onTestFinished(() => {
    scheduler.stop();
    vi.useRealTimers();
  });
  const frozen = scheduler.shard;
  vi.advanceTimersByTime(SILENCE_MS + 1);
  scheduler.run((shard, nowMs) => shard.peerUp('new', nowMs));
  expect(scheduler.shard).not.toBe(frozen);
});

test("a tick waits for a lively peer's positions, but not for long, and not for a calm or lost one", () => {
  vi.useFakeTimers({ now: 10_000 });
  const ignore = () => {};
  const ticks = [];
  const events = {
    toPeer: ignore,
    toProxy: ignore,
    phaseDone: ignore,
    tickDone: () => ticks.push(Date.now()),
    stalled: ignore,
  };
  const scheduler = new Scheduler({
    ...events,
    id: 'me',
    settings: CORE_SETTINGS.defaults('shard'),
    clock: SYSTEM_CLOCK,
    features: () => [],
  });
  onTestFinished(() => {
    scheduler.stop();
    vi.useRealTimers();
  });
  const hear = (atMs, dueMs, lively) => {
    vi.advanceTimersByTime(atMs - Date.now());
    const packet = { ...PeerPacket.decode(new Uint8Array(0)), publication: { dueMs, lively } };
    scheduler.run((shard, nowMs) => shard.fromPeer('peer', asPacket(packet), nowMs));
  };
  scheduler.run((shard, nowMs) => shard.peerUp('peer', nowMs));
  hear(10_098, 10_100, true);
  hear(10_208, 10_200, true);
  hear(10_299, 10_300, false);
  hear(10_499, 10_500, true);
  vi.advanceTimersByTime(250);
  expect(ticks).toEqual([10_100, 10_208, 10_300, 10_400, 10_500, 10_620, 10_700]);
});
