import type { ShardReport } from '@kiwano/registry';
import { Caller, FleetSecurity, OPERATOR_SERVICE } from '@kiwano/rpc';
import type { RoleContext } from '@kiwano/runtime';

type Service = Omit<typeof OPERATOR_SERVICE, 'listPlayers'>;
type RequestOf<Name extends keyof Service> = Parameters<Service[Name]['requestSerialize']>[0];
type ReplyOf<Name extends keyof Service> = ReturnType<Service[Name]['responseDeserialize']>;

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

  constructor(context: RoleContext) {
    this.#caller = new Caller(new FleetSecurity(context));
  }

  /** As the registry last had them. */
  get list(): readonly ShardReport[] {
    return this.#list;
  }

  update(list: ShardReport[]): void {
    this.#list = list;
    this.#caller.keepOnly(list.map(({ address }) => address));
  }

  /** Undefined if the shard gives no answer. */
  ask<Name extends keyof Service>(
    { address }: ShardReport,
    name: Name,
    request: RequestOf<Name>,
  ): Promise<ReplyOf<Name> | undefined> {
    const method = OPERATOR_SERVICE[name] as Parameters<Caller['call']>[1];
    const reply = this.#caller.call(address, method, request, TIMEOUTS_MS[name]) as Promise<ReplyOf<Name>>;
    return reply.catch(() => undefined);
  }

  async askAll<Name extends keyof Service>(
    name: Name,
    request: RequestOf<Name>,
  ): Promise<{ shard: ShardReport; reply: ReplyOf<Name> | undefined }[]> {
    return Promise.all(this.#list.map(async (shard) => ({ shard, reply: await this.ask(shard, name, request) })));
  }
}
