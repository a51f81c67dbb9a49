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

test('an empty shard rests, counts the ticks that it leaves out, and runs the next one when it hears something', () => {
  vi.useFakeTimers({ now: 10_000 });
  const ignore = () => {};
  const [ran, tickDone] = [[], vi.fn()];
  const phaseDone = (phase) => phase === 'send' && ran.push(Date.now());
  const events = { toPeer: ignore, toProxy: ignore, phaseDone, tickDone, stalled: ignore };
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
  vi.advanceTimersByTime(2740);
  expect(ran.splice(0)).toEqual([10_100, 10_200, 10_300, 11_300, 12_300]);
  scheduler.proxyEvents.up('proxy');
  vi.advanceTimersByTime(300);
  expect(ran.splice(0)).toEqual([12_800, 12_900, 13_000]);
  expect(tickDone).toHaveBeenCalledTimes(30);

  scheduler.drain();
  vi.advanceTimersByTime(1000);
  expect(ran).toHaveLength(10);
});
