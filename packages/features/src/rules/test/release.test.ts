import { MemoryRegistry } from '@kiwano/registry/pure';
import { expect, test, vi } from 'vitest';
import { VirtualTime } from '../../../../../test/support/virtual-time.ts';
import { releaseUnlessResumed } from '../proxy/release.ts';

const login = (nonce) => ({ id: 'ada', proxy: 'p1', nonce, freshResume: nonce, mayTake: 'any' });
const resume = (nonce, shownResume) => ({ id: 'ada', proxy: 'p2', nonce, shownResume, mayTake: 'none' });

async function withAda() {
  const registry = new MemoryRegistry({ clock: new VirtualTime().clock(), resumeGraceMs: 10_000 });
  const { connection } = await registry.claim(login('first'));
  return { registry, release: () => releaseUnlessResumed(registry, 'ada', connection) };
}

test('an avatar counts as resumed if it was, and not if a later visit was', async () => {
  const same = await withAda();
  await same.registry.claim(resume('a', 'first'));
  expect(await same.release()).toBe(true);

  const other = await withAda();
  await other.registry.claim(login('second'));
  await other.registry.claim(resume('a', 'second'));
  expect(await other.release()).toBe(false);
});

test('an avatar whose resume is abandoned during the release cannot be resumed again', async () => {
  const { registry, release } = await withAda();
  await registry.claim(resume('lost', 'first'));
  vi.spyOn(registry, 'wasResumed').mockImplementationOnce(async (id, connection) => {
    await registry.abandon(resume('lost', 'first'));
    return registry.wasResumed(id, connection);
  });
  expect(await release()).toBe(false);
  expect(await registry.claim(resume('again', 'first'))).toEqual({ taken: true });
});
