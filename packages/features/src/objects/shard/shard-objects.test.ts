import { encode } from '@kiwano/rpc/messages';
import { createRoleContext } from '@kiwano/runtime';
import { ScopedClock } from '@kiwano/runtime/pure';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SYSTEM_CLOCK } from '../../../../runtime/src/process/system-clock.ts';
import { SETTINGS } from '../../parts.ts';
import { ObjectRequest } from '../messages.pb.ts';
import { MemoryObjectStore } from '../store/memory-object-store.ts';
import { Tiling } from '../tiling.ts';
import { ShardObjects } from './shard-objects.ts';

test("a shard says once that a proxy's range gives tiles of another size", () => {
  const context = createRoleContext({ ...SETTINGS.defaults('shard'), logLevel: 'silent' }, { role: 'shard' });
  const error = vi.spyOn(context.log, 'error');
  const clock = new ScopedClock(SYSTEM_CLOCK);
  const core = { id: 's', toPeer() {}, toProxy() {}, summary: () => ({ status: 'idle' }) };
  const service = new ShardObjects(core, { ...context, clock }, new MemoryObjectStore(clock));
  onTestFinished(() => clock.stop());

  for (const [proxy, range] of Object.entries({ same: 100, wide: 1000, narrow: 10 })) {
    const followed = [{ tile: '7'.repeat(new Tiling('plane', 100 * range).depth), revisions: [] }];
    service.fromProxy(proxy, encode(ObjectRequest, { released: [], standby: [], followed, writes: [] }));
  }
  expect(error.mock.calls).toEqual([[expect.stringContaining('proxy wide has another --object-range')]]);
});
