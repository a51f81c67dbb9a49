import { MemoryRegistry } from '@kiwano/registry';
import { expect, onTestFinished, test, vi } from 'vitest';
import { watchForLostProxies } from './lost-proxies.ts';

test('a proxy that goes is lost once, and only if it had clients', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const registry = new MemoryRegistry({ resumeGraceMs: 10_000, memberTtlMs: 60_000 });
  for (const [id, connections] of Object.entries({ empty: 0, busy: 5000 }))
    await registry.announce('proxy', { id, url: '', connections, accepting: true });
  const lost = vi.fn();
  const watch = watchForLostProxies(registry, lost);
  const lossesAfter = async (id) => {
    await registry.withdraw('proxy', id);
    await vi.advanceTimersByTimeAsync(1000);
    return lost.mock.calls.length;
  };
  expect([await lossesAfter('nobody'), await lossesAfter('empty'), await lossesAfter('busy')]).toEqual([0, 0, 1]);
  await watch.stop();
});
