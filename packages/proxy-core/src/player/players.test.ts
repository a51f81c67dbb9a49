import { MemoryRegistry } from '@kiwano/registry/pure';
import { expect, test, vi } from 'vitest';
import { VirtualTime } from '../../../../test/support/virtual-time.ts';
import { Players } from './players.ts';

test('checked moves are saved within 2 s, a small share at a time, with one write for each heartbeat', async () => {
  const time = new VirtualTime();
  const registry = new MemoryRegistry({ clock: time.clock(), resumeGraceMs: 10_000 });
  const players = new Players({ proxy: 'proxy', settings: {}, registry, features: [] });
  for (let index = 0; index < 500; index++) {
    const id = `avatar-${index}`;
    const { connection } = await players.claim(id, {});
    players.add({ id, guarded: true, session: { connection }, resumeNote: () => ({ atMs: time.nowMs }) });
  }
  await time.run(2000);

  const writes = vi.spyOn(registry, 'saveNotes');
  const startMs = time.nowMs;
  while (time.nowMs < startMs + 12_000) {
    for (const player of players.all()) players.noteMove(player);
    await time.run(100);
  }

  const batches = writes.mock.calls.map(([, claims]) => claims);
  expect(batches).toHaveLength(12_000 / 300);
  expect(Math.max(...batches.map(({ length }) => length))).toBeLessThanOrEqual(100);
  for (const { id } of players.all()) {
    const saves = batches.flat().filter((claim) => claim.id === id);
    const times = [startMs, ...saves.map(({ note }) => JSON.parse(note).atMs), time.nowMs];
    expect(Math.max(...times.slice(1).map((atMs, index) => atMs - times[index]))).toBeLessThanOrEqual(2000);
  }
});
