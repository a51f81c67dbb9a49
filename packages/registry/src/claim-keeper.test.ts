import { expect, test, vi } from 'vitest';
import { VirtualTime } from '../../../test/support/virtual-time.ts';
import { ClaimKeeper } from './claim-keeper.ts';
import { MemoryRegistry } from './memory-registry.ts';
import { RegistryUnavailableError } from './registry.ts';

async function keeping(count) {
  const time = new VirtualTime();
  const registry = new MemoryRegistry({ clock: time.clock(), resumeGraceMs: 10_000 });
  const [notes, onLost] = [new Map(), vi.fn()];
  const keeper = new ClaimKeeper(registry, { proxy: 'p1', onLost, noteOf: (id) => notes.get(id) ?? 'first' });
  for (let i = 0; i < count; i++) await keeper.claim(`a${i}`, { freshResume: 'r' });
  const pass = (ms) => time.run(ms);
  await pass(2000);
  const resume = (id) => registry.claim({ id, proxy: 'p2', nonce: id, shownResume: 'r', mayTake: 'none' });
  return { registry, keeper, notes, onLost, pass, resume, writes: vi.spyOn(registry, 'refreshClaims') };
}

test('claims last with no write of their own, and only a note that has changed is stored', async () => {
  const { notes, pass, resume, writes } = await keeping(100);
  await pass(200_000);
  expect(writes).not.toHaveBeenCalled();
  notes.set('a7', 'second');
  await pass(10_000);
  expect(writes.mock.calls).toMatchObject([['p1', [{ id: 'a7' }]]]);
  expect((await resume('a7')).previous).toEqual({ proxy: 'p1', resumed: true, note: 'second' });
  expect((await resume('a8')).previous.note).toBe('first');
});

test('the holder hears of a resume after the shards have had a moment, and within 600 ms', async () => {
  const { onLost, pass, resume } = await keeping(2);
  await resume('a1');
  await pass(290);
  expect(onLost).not.toHaveBeenCalled();
  await pass(310);
  expect(onLost.mock.calls).toMatchObject([[{ id: 'a1' }]]);
});

test('a doubt whose answer was lost is not missed', async () => {
  const { registry, onLost, pass, resume } = await keeping(2);
  await resume('a1');
  await registry.heartbeat('p1');
  vi.spyOn(registry, 'heartbeat').mockRejectedValueOnce(new RegistryUnavailableError());
  await pass(1000);
  expect(onLost.mock.calls).toMatchObject([[{ id: 'a1' }]]);
});

test('a write that fails is tried again', async () => {
  const { keeper, notes, pass, resume, writes } = await keeping(1);
  notes.set('a0', 'second');
  writes.mockRejectedValueOnce(new RegistryUnavailableError());
  expect(await keeper.refreshNow('a0')).toBe(false);
  await pass(400);
  expect((await resume('a0')).previous.note).toBe('second');
});

test('a note that is saved soon needs no write of its claim, unless the save fails', async () => {
  const { registry, keeper, notes, pass, writes } = await keeping(1);
  const save = async (note) => {
    notes.set('a0', note);
    keeper.saveSoon('a0');
    await pass(2200);
    expect(await registry.noteOf('a0', 'r')).toBe(note);
  };
  await save('second');
  await pass(20_000);
  expect(writes).not.toHaveBeenCalled();
  vi.spyOn(registry, 'saveNotes').mockRejectedValueOnce(new RegistryUnavailableError());
  await save('third');
});

test('the claims that a keeper leaves behind can be resumed for the grace period, and then lapse', async () => {
  const { registry, keeper, pass, resume } = await keeping(2);
  await keeper.stop({ keep: true });
  await pass(9900);
  expect((await resume('a0')).previous.resumed).toBe(true);
  await pass(200);
  expect(await resume('a1')).toEqual({ taken: true });
  await pass(60_000);
  expect(await registry.holderOf('a1')).toBeUndefined();
});

test('a resume during an outage gets the note of a join that has not been saved since', async () => {
  const { registry, keeper } = await keeping(0);
  await keeper.claim('ada', { freshResume: 'r', freshNote: 'muted' });
  registry.connected = false;
  expect(await keeper.claim('ada', { shownResume: 'r' })).toMatchObject({ previous: { resumed: true, note: 'muted' } });
});
