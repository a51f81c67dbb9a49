import { ObjectRelay } from '@kiwano/objects';
import { type Registry, type ShardReport, type Watch, watchMembers } from '@kiwano/registry';
import { Lookout, Relay, type Session } from '@kiwano/relay';
import { Caller, DISPATCHER_SERVICE, FleetSecurity, Links, SHARD_SERVICE } from '@kiwano/rpc';
import { type Command, emptyInputBatch, FrameBatch, InputBatch, type Receipt } from '@kiwano/rpc/messages';
import type { RoleContext } from '@kiwano/runtime';
import { FlushTimer } from './flush-timer.ts';

/** A join waits no longer than this for a dispatcher. The barycenters last seen are nearly as good. */
const ROUTE_TIMEOUT_MS = 300;

/** Wires the relays and the lookout to the shards, the dispatchers and the clock. */
export class Uplink {
  readonly relay: Relay;
  readonly lookout: Lookout;
  readonly objects: ObjectRelay<Session>;
  shards: ShardReport[] = [];
  #dispatchers: string[] = [];
  /** What one turn of the event loop has read, which gRPC's flow control bounds. */
  #arrived: { shard: string; batch: FrameBatch }[] = [];
  readonly #links: Links<FrameBatch, InputBatch>;
  readonly #caller: Caller;
  readonly #watches: Watch[];
  readonly #timer: FlushTimer;

  constructor(
    id: string,
    { settings, log, registry }: RoleContext & { registry: Registry },
    released: (session: Session) => void,
    run: (command: Command) => Promise<Receipt>,
    delivered: (from: string, bytes: number, receivers: number) => void,
  ) {
    const relay = new Relay(id, settings, {
      toShard: (shard, batch) => this.#links.send(shard, batch),
      route: (ticket, coordinates) => void this.#route(ticket, coordinates),
      released,
      delivered,
    });
    this.relay = relay;
    const lookout = new Lookout(settings, (shard, batch) => this.#links.send(shard, batch));
    this.lookout = lookout;
    const objects = new ObjectRelay(settings, relay, (shard, request) =>
      this.#links.send(shard, { ...emptyInputBatch(), objects: request }),
    );
    this.objects = objects;
    const security = new FleetSecurity({ settings, log });
    this.#caller = new Caller(security);
    this.#links = new Links({
      security,
      self: id,
      method: SHARD_SERVICE.proxyLink,
      incoming: FrameBatch,
      outgoing: InputBatch,
      up: (shard) => {
        relay.shardUp(shard);
        lookout.shardUp(shard);
        objects.shardUp(shard);
      },
      packet: (shard, batch) => {
        if (batch.command) void run(batch.command).then((receipt) => this.#confirm(shard, receipt));
        else if (batch.lookout) lookout.fromShard(shard, batch, performance.now());
        else if (batch.objects) objects.fromShard(shard, batch.objects, performance.now());
        else if (this.#arrived.push({ shard, batch }) === 1) setImmediate(() => this.#deliver());
      },
      down: (shard, reason) => {
        log.info({ shard, reason }, 'link to a shard is down');
        this.#deliver();
        relay.shardDown(shard);
        lookout.shardDown(shard);
        objects.shardDown(shard);
      },
      unreachable: (shard, address, reason) => log.info({ shard, address, reason }, 'cannot reach a shard'),
    });
    let misfit: ShardReport | undefined;
    this.#watches = [
      watchMembers(registry, 'shard', (shards) => {
        const { geometry } = settings;
        const other = shards.find((shard) => shard.geometry !== geometry);
        if (other && !misfit)
          log.error(
            `not using the shard at ${other.address}: it has --geometry ${other.geometry}, and this proxy ${geometry}`,
          );
        misfit = other;
        // Any other would take degrees for units, or units for degrees.
        this.shards = shards.filter((shard) => shard.geometry === geometry);
        this.#links.dial(this.shards);
      }),
      watchMembers(registry, 'dispatcher', (dispatchers) => {
        this.#dispatchers = dispatchers.map(({ address }) => address);
        this.#caller.keepOnly(this.#dispatchers);
      }),
    ];
    this.#timer = new FlushTimer(settings, () => {
      relay.flush(performance.now());
      lookout.flush(performance.now(), Date.now());
      objects.flush(performance.now(), Date.now());
    });
  }

  get queuedBytes(): number {
    return this.#links.queuedBytes;
  }

  async stop(): Promise<void> {
    this.relay.flush(performance.now());
    await Promise.all(this.#watches.map((watch) => watch.stop()));
    this.#timer.stop();
    this.#links.stop();
    this.#caller.keepOnly([]);
  }

  /** The command's effect goes first, so that the shard has it when the allocator answers. */
  #confirm(shard: string, receipt: Receipt): void {
    this.relay.flush(performance.now());
    this.#links.send(shard, { ...emptyInputBatch(), receipt });
  }

  #deliver(): void {
    const arrived = this.#arrived;
    this.#arrived = [];
    const lastTick = new Map(arrived.flatMap(({ shard, batch }, index) => (batch.status ? [[shard, index]] : [])));
    for (const [index, { shard, batch }] of arrived.entries())
      this.relay.fromShard(shard, batch, performance.now(), index < (lastTick.get(shard) ?? 0));
  }

  async #route(ticket: number, coordinates: number[]): Promise<void> {
    const address = this.#dispatchers[ticket % this.#dispatchers.length];
    const request = address && this.#caller.call(address, DISPATCHER_SERVICE.route, { coordinates }, ROUTE_TIMEOUT_MS);
    const reply = await (request || undefined)?.catch(() => undefined);
    this.relay.routed(ticket, reply?.shards ?? []);
    if (reply) this.relay.sendInputs();
  }
}
