import { MemoryRegistry } from '@kiwano/registry/pure';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SYSTEM_CLOCK } from '../../../runtime/src/process/system-clock.ts';
import { Players } from './players.ts';

test.each([50, 1000])('with a flush every %i ms, checked moves are saved within 2 s, a tenth at a time', (flushMs) => {
  const registry = new MemoryRegistry({ clock: SYSTEM_CLOCK, resumeGraceMs: 10_000 });
  const players = new Players({ proxy: 'proxy', settings: {}, registry, features: [] });
  onTestFinished(() => players.claims.stop());
  const save = vi.spyOn(players.claims, 'refreshSome');
  const ids = Array.from({ length: 500 }, (_, key) => `avatar-${key}`);
  players.flush(7000);
  for (const [key, id] of ids.entries()) players.noteMove({ id, guarded: true, session: { key } });
  for (let nowMs = 7000; nowMs <= 9000; nowMs += flushMs) players.flush(nowMs);
  const writes = save.mock.calls.map(([written]) => written);
  expect(writes.map(({ length }) => length)).toEqual(Array(10).fill(50));
  expect(new Set(writes.flat())).toEqual(new Set(ids));
});
