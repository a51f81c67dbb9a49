import type { Registry, ShardReport } from '@kiwano/registry/pure';
import type { Call, CallSender } from '@kiwano/rpc/messages';
import type { Clock, Timer } from '@kiwano/runtime/pure';
import { likelyHosts } from './likely-hosts.ts';
import { Patience } from './patience.ts';

export type ShardAnswer<Reply> = { shard: ShardReport; reply: Reply | undefined };

/** A shard that keeps up has answered within a tick of the default rate. */
export const LATE_MS = 100;

/** To ask so few shards costs less than to ask the registry which, and works without it. */
const FEW_SHARDS = 8;

interface Options {
  readLoads?: ShardCaller['readLoads'];
  registry?: Registry;
}

/** The allocator's calls to the shards. It opens no connection before somebody asks something. */
export class ShardCaller {
  #list: ShardReport[] = [];
  readonly clock: Clock;
  /** Whoever goes by the loads in `list` calls this first: an allocator in a proxy does not poll them. */
  readonly readLoads: (maxAgeMs: number) => Promise<void>;
  readonly #caller: CallSender;
  readonly #registry: Registry | undefined;
  /** The ids of the shards that missed a search, and have answered nothing since. */
  readonly #late = new Set<string>();

  constructor(caller: CallSender, clock: Clock, { readLoads = async () => {}, registry }: Options = {}) {
    this.#registry = registry;
    this.readLoads = readLoads;
    this.#caller = caller;
    this.clock = clock;
  }

  patience(): Patience {
    return new Patience(this.clock);
  }

  /** As the registry last had them. */
  get list(): readonly ShardReport[] {
    return this.#list;
  }

  update(list: ShardReport[]): void {
    this.#list = list;
    for (const id of this.#late) if (!list.some((shard) => shard.id === id)) this.#late.delete(id);
    this.#caller.keepOnly(list.map(({ address }) => address));
  }

  get large(): boolean {
    return this.#list.length > FEW_SHARDS;
  }

  /** Those worth asking first about an avatar: none if it is offline. Undefined if that is all of them. */
  async likelyHosts(avatar: string): Promise<ShardReport[] | undefined> {
    const ids = this.#registry && this.large ? await likelyHosts(this.#registry, avatar) : undefined;
    const hosts = this.#list.filter(({ id }) => ids?.includes(id));
    return hosts.length > 0 || ids?.length === 0 ? hosts : undefined;
  }

  /** Undefined if the shard gives no answer. */
  async ask<Request, Reply>(
    { id, address }: ShardReport,
    call: Call<Request, Reply>,
    request: Request,
  ): Promise<Reply | undefined> {
    const reply = await this.#caller.call(address, call, request).catch(() => undefined);
    if (reply) this.#late.delete(id);
    return reply;
  }

  askAll<Request, Reply>(call: Call<Request, Reply>, request: Request): Promise<ShardAnswer<Reply>[]> {
    return Promise.all(this.#list.map(async (shard) => ({ shard, reply: await this.ask(shard, call, request) })));
  }

  /**
   * Asks the shards for something that one of them has. After a reply that `hasIt`, the others get a moment more,
   * since two can have an avatar during a transfer. A shard that missed that moment last time is not waited for.
   */
  search<Request, Reply>(
    call: Call<Request, Reply>,
    request: Request,
    hasIt: (reply: Reply) => boolean,
    among: readonly ShardReport[] = this.#list,
  ): Promise<ShardAnswer<Reply>[]> {
    const answers = among.map((shard): ShardAnswer<Reply> => ({ shard, reply: undefined }));
    const pending = new Set(answers);
    return new Promise((resolve) => {
      let timer: Timer | undefined;
      const finish = (): void => {
        timer?.cancel();
        for (const { shard } of pending) this.#late.add(shard.id);
        pending.clear();
        resolve(answers);
      };
      if (pending.size === 0) finish();
      for (const answer of answers) {
        void this.ask(answer.shard, call, request).then((reply) => {
          if (!pending.delete(answer)) return;
          answer.reply = reply;
          if (reply && hasIt(reply)) timer ??= this.clock.after(LATE_MS, finish);
          if (pending.size === 0 || (timer && [...pending].every(({ shard }) => this.#late.has(shard.id)))) finish();
        });
      }
    });
  }
}
