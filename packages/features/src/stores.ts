import type { OutageLog, RedisAccess } from '@kiwano/registry';
import type { RoleContext } from '@kiwano/runtime';
import type { Clock, RoleName, Settings } from '@kiwano/runtime/pure';

interface Closable {
  close(): Promise<void>;
}

export type StoreAccess = RedisAccess & { world: string; log: OutageLog };

/** A feature's data, which lives in Redis in a fleet, and in memory in `kiwano dev` and the fault simulator. */
export interface StoreKind<Store extends Closable> {
  /** Whether its data outlasts the fleet. `kiwano dev --redis` keeps such a store in Redis too. */
  lasting: boolean;
  inMemory(settings: Settings, clock: Clock): Store;
  inRedis(access: StoreAccess, settings: Settings, role: RoleName): Store;
}

/** The stores of one process. Each is opened when a feature first asks for it, so a role has only the connections that it uses. */
export class Stores {
  readonly #open: <Store extends Closable>(kind: StoreKind<Store>) => Store;
  readonly #opened = new Map<object, Closable>();

  constructor({ settings, clock }: Pick<RoleContext, 'settings' | 'clock'>, role: RoleName, redis?: StoreAccess) {
    this.#open = (kind) =>
      redis && (role !== 'dev' || kind.lasting) ? kind.inRedis(redis, settings, role) : kind.inMemory(settings, clock);
  }

  get<Store extends Closable>(kind: StoreKind<Store>): Store {
    if (!this.#opened.has(kind)) this.#opened.set(kind, this.#open(kind));
    return this.#opened.get(kind) as Store;
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.#opened.values(), (store) => store.close()));
  }
}
