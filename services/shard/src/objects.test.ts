import { Tiling } from '@kiwano/objects';
import { MemoryObjectStore } from '@kiwano/registry';
import { createRoleContext, defaultSettings } from '@kiwano/runtime';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ObjectService } from './objects.ts';

test("a shard says once that a proxy's range gives tiles of another size", () => {
  const context = createRoleContext({ ...defaultSettings('shard'), logLevel: 'silent' }, { role: 'shard' });
  const error = vi.spyOn(context.log, 'error');
  const wiring = { toPeer() {}, toProxy() {}, zone: () => ({ status: 'idle' }) };
  const service = new ObjectService('s', context, new MemoryObjectStore(), wiring);
  onTestFinished(() => service.stop());
  for (const [proxy, range] of Object.entries({ same: 100, wide: 1000, narrow: 10 })) {
    const followed = [{ tile: '7'.repeat(new Tiling('plane', 100 * range).depth), revision: 0 }];
    service.fromProxy(proxy, { released: [], standby: [], followed, writes: [] });
  }
  expect(error.mock.calls).toEqual([[expect.stringContaining('proxy wide has another --object-range')]]);
});
