import { HttpError } from '@kiwano/allocator-core';
import type { FleetContext } from '@kiwano/features';
import type { Role, RoleContext } from '@kiwano/runtime';
import { type ShardRole, startShard } from '@kiwano/shard';

/** As for --shards. */
const MAX_SHARDS = 64;

/** The shards of a dev fleet, which can come and go while it runs. */
export class DevShards implements Role {
  readonly #contextFor: (replica: number) => FleetContext;
  readonly #running = new Map<string, { role: ShardRole; metrics: RoleContext['metrics'] }>();
  readonly #starting = new Set<Promise<unknown>>();
  #replicas = 0;

  constructor(contextFor: (replica: number) => FleetContext) {
    this.#contextFor = contextFor;
  }

  async add(): Promise<void> {
    if (this.#running.size + this.#starting.size >= MAX_SHARDS)
      throw new HttpError('conflict', `kiwano dev runs at most ${MAX_SHARDS} shards`);
    const context = this.#contextFor(this.#replicas++);
    const start = startShard(context).then((role) => this.#running.set(role.id, { role, metrics: context.metrics }));
    this.#starting.add(start);
    await start.finally(() => this.#starting.delete(start));
  }

  /** Without a drain, so its avatars are lost with it, as in a crash. */
  async kill(id: string): Promise<void> {
    const shard = this.#running.get(id);
    if (!shard) throw new HttpError('not_found', 'that shard is gone');
    if (this.#running.size === 1) throw new HttpError('conflict', 'this is the last shard: add another first');
    this.#running.delete(id);
    shard.metrics.clear();
    await shard.role.stop({ drain: false });
  }

  async nextTick(): Promise<void> {
    await Promise.all([...this.#running.values()].map(({ role }) => role.nextTick()));
  }

  ready(): boolean {
    return [...this.#running.values()].every(({ role }) => role.ready());
  }

  async stop(): Promise<void> {
    await Promise.allSettled(this.#starting);
    for (const { role } of this.#running.values()) await role.stop({ drain: false });
  }
}
