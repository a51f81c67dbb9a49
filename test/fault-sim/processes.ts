import { ShardCaller } from '@kiwano/allocator-core';
import { proxyFeatures, shardFeatures } from '@kiwano/features';
import { ProxyCore } from '@kiwano/proxy-core';
import { keepAnnounced, type Registry } from '@kiwano/registry/pure';
import { encode, ProxyToShard, ShardToProxy, ShardToShard } from '@kiwano/rpc/messages';
import { routeInserts, Scheduler } from '@kiwano/shard-core';
import { DUTY_LEDGER } from '../../packages/features/src/arbiters/index.ts';
import { ArbiterToProxy, ProxyToArbiter } from '../../packages/features/src/arbiters/messages.pb.ts';
import { Replica } from '../../packages/features/src/arbiters/replica/replica.ts';
import { NO_METER, SILENT_LOG } from '../support/virtual-time.ts';
import type { Fleet } from './fleet.ts';
import { Process } from './process.ts';

/** A token is its pass, as JSON. */
const TOKENS = { check: async (token) => ({ pass: JSON.parse(token) }) };

/** The real scheduler and shard, with every feature. */
export class ShardProcess extends Process {
  readonly scheduler: Scheduler;
  draining = false;
  /** What each tick takes, until when. */
  busy = { tickMs: 0, untilMs: 0 };

  constructor(id: string, fleet: Fleet) {
    super(id, fleet.time, fleet.dice, fleet.dice.between(0, fleet.maxSkewMs));
    const { settings, network, redis, time } = fleet;
    const stores = redis.storesOf(this);
    this.scheduler = new Scheduler({
      id,
      settings,
      clock: this.clock,
      features: (clock) => shardFeatures({ settings, clock, meter: NO_METER, log: SILENT_LOG, stores }),
      toPeer: (to, message) => network.send(this, to, encode(ShardToShard, message)),
      toProxy: (to, message) => network.send(this, to, encode(ShardToProxy, message)),
      borrowsFrames: true,
      phaseDone: (phase) => {
        if (phase === 'views' && time.nowMs < this.busy.untilMs) this.spend(this.busy.tickMs);
        if (phase === 'send' && fleet.dice.chance(0.1)) this.shard.checkInvariants();
      },
      tickDone: () => this.draining && this.shard.drained && fleet.kill(this),
      stalled: () => network.hangUp(this),
    });
  }

  get shard() {
    return this.scheduler.shard;
  }

  get report() {
    return { ...this.scheduler.load, id: this.id, address: this.id };
  }

  /** A frozen process counts as draining from the signal on, or a fleet could lose its last shard unnoticed. */
  drain() {
    this.draining = true;
    this.step(() => this.scheduler.drain());
  }

  linkTo(other: Process) {
    const { peerEvents, proxyEvents } = this.scheduler;
    return other instanceof ShardProcess
      ? { events: peerEvents, incoming: ShardToShard }
      : { events: proxyEvents, incoming: ProxyToShard };
  }
}

/** The real proxy, with every feature. */
export class ProxyProcess extends Process {
  readonly core: ProxyCore;
  readonly registry: Registry;
  /** The links that features have dialed, by the other end's id. */
  readonly #dialed = new Map();
  #targets = new Set<string>();

  constructor(id: string, fleet: Fleet) {
    super(id, fleet.time, fleet.dice);
    const { settings, network, redis, dice, time } = fleet;
    const links = ({ fromDialer, toDialer }, events) => ({
      dial: (targets) => {
        for (const target of fleet.processes.filter(
          (other) => targets.some(({ id }) => id === other.id) && !this.#dialed.has(other.id),
        )) {
          this.#dialed.set(target.id, { events, incoming: toDialer });
          network.connect(this, target);
        }
      },
      send: (to, message) => network.send(this, to, encode(fromDialer, message)),
    });
    this.registry = redis.registryOf(this);
    this.core = new ProxyCore({
      id,
      settings: { ...settings, rules: fleet.rules?.on(this) },
      clock: this.clock,
      meter: NO_METER,
      log: SILENT_LOG,
      registry: this.registry,
      network: { links, caller: () => fleet.callerOf(this) },
      tokens: TOKENS,
      features: proxyFeatures(redis.storesOf(this)),
      uplink: {
        dial: (targets) => {
          const before = this.#targets;
          this.#targets = new Set(targets.map(({ id }) => id));
          for (const id of this.#targets) if (!before.has(id)) this.#dial(fleet, fleet.everyShard.get(id));
        },
        close: (to) => network.close(this, to),
        send: (to, message) => network.send(this, to, encode(ProxyToShard, message)),
        findShards: () => time.after(dice.between(0, 20), () => this.readShards(fleet)),
      },
      route: (coordinates, linked) =>
        this.await((resolve) => {
          const shards = fleet.dispatcherUp ? routeInserts(fleet.listings, coordinates, settings.geometry, linked) : [];
          time.after(fleet.dispatcherUp ? dice.between(0, 10) : 300, () => resolve(shards));
        }),
      k: () => settings.k,
    });
    keepAnnounced(this.registry, 'proxy', () => ({ id, url: id, connections: 0, accepting: true }));
  }

  readShards(fleet: Fleet) {
    this.step(() => this.core.listShards(fleet.listedShards()));
  }

  #dial({ network, time }: Fleet, shard: ShardProcess) {
    const { links } = this.core.sessions;
    const fail = () => links.get(shard.id)?.unsent && this.core.down(shard.id);
    const failed = () => time.after(1, () => this.step(fail));
    time.after(0, () => network.dial(this, shard, { wanted: () => this.#targets.has(shard.id), failed }));
  }

  linkTo(other: Process) {
    return this.#dialed.get(other.id) ?? { events: this.core, incoming: ShardToProxy };
  }
}

/** A real replica of the arbiter service. */
export class ArbiterProcess extends Process {
  readonly #replica: Replica;

  constructor(id: string, fleet: Fleet) {
    super(id, fleet.time, fleet.dice);
    const { settings, network, redis, dice } = fleet;
    this.#replica = new Replica({
      settings,
      clock: this.clock,
      meter: NO_METER,
      registry: redis.registryOf(this),
      ledger: redis.storesOf(this).get(DUTY_LEDGER),
      random: dice.next,
      send: (to, message) => network.send(this, to, encode(ArbiterToProxy, message)),
    });
    this.#replica.announce({ id, address: id });
  }

  linkTo() {
    return { events: this.#replica, incoming: ProxyToArbiter };
  }
}

/** What the server API's logic needs of an allocator. */
export class AllocatorProcess extends Process {
  readonly shards: ShardCaller;
  readonly registry: Registry;

  constructor(fleet: Fleet) {
    super('allocator', fleet.time, fleet.dice);
    this.shards = new ShardCaller(fleet.callerOf(this), this.clock);
    this.registry = fleet.redis.registryOf(this);
  }

  linkTo(): never {
    throw new Error('an allocator has no links');
  }
}
