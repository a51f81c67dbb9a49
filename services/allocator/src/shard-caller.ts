import type { ShardReport } from '@kiwano/registry';
import { Caller, FleetSecurity, OPERATOR_SERVICE } from '@kiwano/rpc';
import type { RoleContext } from '@kiwano/runtime';

type Service = Omit<typeof OPERATOR_SERVICE, 'listPlayers'>;
type RequestOf<Name extends keyof Service> = Parameters<Service[Name]['requestSerialize']>[0];
type ReplyOf<Name extends keyof Service> = ReturnType<Service[Name]['responseDeserialize']>;
type Answer<Name extends keyof Service> = { shard: ShardReport; reply: ReplyOf<Name> | undefined };

/** A shard that keeps up has answered within a tick of the default rate. */
export const LATE_MS = 100;

/** A shard answers between two ticks. A command also waits for its proxy. */
const TIMEOUTS_MS: Record<keyof Service, number> = {
  find: 1000,
  survey: 1000,
  identify: 1000,
  pass: 2000,
  writeObject: 5000,
};

/** The allocator's line to the shards. It opens no connection before somebody asks something. */
export class ShardCaller {
  #list: ShardReport[] = [];
  readonly #caller: Caller;
  /** The ids of the shards that missed a search, and have answered nothing since. */
  readonly #late = new Set<string>();

  constructor(context: RoleContext) {
    this.#caller = new Caller(new FleetSecurity(context));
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

  /** Undefined if the shard gives no answer. */
  async ask<Name extends keyof Service>(
    { id, address }: ShardReport,
    name: Name,
    request: RequestOf<Name>,
  ): Promise<ReplyOf<Name> | undefined> {
    const method = OPERATOR_SERVICE[name] as Parameters<Caller['call']>[1];
    const reply = await this.#caller.call(address, method, request, TIMEOUTS_MS[name]).catch(() => undefined);
    if (reply) this.#late.delete(id);
    return reply as ReplyOf<Name> | undefined;
  }

  askAll<Name extends keyof Service>(name: Name, request: RequestOf<Name>): Promise<Answer<Name>[]> {
    return Promise.all(this.#list.map(async (shard) => ({ shard, reply: await this.ask(shard, name, request) })));
  }

  /**
   * Asks every shard for something that one of them has. After a reply that `hasIt`, the others get a moment more,
   * since two can have an avatar during a transfer. A shard that missed that moment last time is not waited for.
   */
  search<Name extends 'find' | 'identify'>(
    name: Name,
    request: RequestOf<Name>,
    hasIt: (reply: ReplyOf<Name>) => boolean,
  ): Promise<Answer<Name>[]> {
    const answers = this.#list.map((shard): Answer<Name> => ({ shard, reply: undefined }));
    const pending = new Set(answers);
    return new Promise((resolve) => {
      let timer: NodeJS.Timeout | undefined;
      const finish = (): void => {
        clearTimeout(timer);
        for (const { shard } of pending) this.#late.add(shard.id);
        pending.clear();
        resolve(answers);
      };
      if (pending.size === 0) finish();
      for (const answer of answers) {
        void this.ask(answer.shard, name, request).then((reply) => {
          if (!pending.delete(answer)) return;
          answer.reply = reply;
          if (reply && hasIt(reply)) timer ??= setTimeout(finish, LATE_MS);
          if (pending.size === 0 || (timer && [...pending].every(({ shard }) => this.#late.has(shard.id)))) finish();
        });
      }
    });
  }
}
