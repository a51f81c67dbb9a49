import { SETTINGS } from '@kiwano/features';
import { HALF_TURN, type Point, type StepArea, shapeOf } from '@kiwano/geometry';
import { fromSteps, internalPoint, publicArea, publicPosition, toSteps } from '@kiwano/protocol';
import { encode } from '@kiwano/rpc/messages';
import { Planner } from '@kiwano/shard-core';
import type { SpaceSettings } from '../../packages/features/src/spaces/store/space-store.ts';
import type { ShardListing } from '../../packages/shard-core/src/dispatch/shard-listing.ts';
import { VirtualTime } from '../support/virtual-time.ts';
import { inUnits } from './areas.ts';
import type { Dice } from './dice.ts';
import type { GameRules } from './game-rules.ts';
import type { Identity } from './identity.ts';
import { Network } from './network.ts';
import type { Process } from './process.ts';
import { AllocatorProcess, ArbiterProcess, ProxyProcess, ShardProcess } from './processes.ts';
import { Redis } from './redis.ts';

const POLL_MS = 300;

/** Shards, proxies and a dispatcher, with settings and a network drawn from the dice. */
export class Fleet {
  readonly time = new VirtualTime();
  readonly dice: Dice;
  readonly network: Network;
  /** The settings that differ from world to world, and all of them. */
  readonly drawn;
  readonly settings;
  readonly maxSkewMs: number;
  readonly redis: Redis;
  readonly allocator: AllocatorProcess;
  readonly identities = new Map<string, Identity>();
  /** As the store has them. */
  readonly spaceSettings = new Map<string, SpaceSettings | undefined>();
  /** Present in a world with rules, from before its first proxy. */
  rules: GameRules | undefined;
  arbiters: ArbiterProcess[] = [];
  shards: ShardProcess[] = [];
  /** By id, with those that have ended. */
  readonly everyShard = new Map<string, ShardProcess>();
  proxies: ProxyProcess[] = [];
  /** What the dispatcher last read. */
  listings: ShardListing[] = [];
  dispatcherUp = true;
  /** Whether this world has failures, which excuse a lost message or a flicker. */
  failing = false;
  /** Whether a proxy has been cut off from the registry. */
  registryFailed = false;
  readonly #planner: Planner;
  readonly #gridSteps: number;
  /** The registry lists a shard that has crashed for a while. */
  readonly #listedUntilMs = new Map<ShardProcess, number>();
  #started = 0;
  #lastNumber = 0;

  constructor(dice: Dice, splitAt: number, fixedSettings = {}) {
    this.dice = dice;
    this.network = new Network(this.time, dice, dice.pick([1, 5, 40, 150]));
    this.maxSkewMs = dice.pick([0, 5, 100]);
    this.drawn = {
      geometry: dice.chance(0.3) ? 'sphere' : 'plane',
      k: dice.pick([1, 1, 2, 2, 3, 3, 4]),
      tickHz: 10,
      lingerMs: dice.pick([0, 300, 1000]),
      resumeGraceMs: dice.pick([1000, 4000]),
      outlineResolution: dice.pick([8, 64]),
      range: dice.chance(0.2) ? dice.pick([2, 25, 400]) : undefined,
      positionGrid: dice.chance(0.15) ? dice.pick([0.5, 10]) : undefined,
      hopHz: dice.chance(0.2) ? dice.pick([[30, 1], [10], [20, 5, 2]]) : undefined,
      maxWatched: dice.pick([4, 15, 2000, 2000]),
      densityCell: dice.pick([1, 10]),
      objectRange: dice.pick([3, 20, 100, 1e6]),
      maxObjectsInView: dice.pick([2, 500, 500]),
      linkAllUpTo: dice.pick([0, 0, 3, 8]),
      ...fixedSettings,
    };
    this.settings = {
      ...SETTINGS.defaults('dev'),
      splitAt,
      messageBurst: 1e6,
      placeReach: 1e9,
      maxObjectsPerAvatar: 2,
      // Stores that a cluster splits are then split in memory too.
      redisCluster: this.drawn.lingerMs === 300,
      ...this.drawn,
    };
    this.redis = new Redis(this);
    this.allocator = new AllocatorProcess(this);
    const { geometry, positionGrid } = this.settings;
    this.#gridSteps = positionGrid ? shapeOf(geometry).gridSteps(toSteps(positionGrid)) : 1;
    this.#planner = new Planner({ splitAt });
    this.#dispatch();
  }

  get processes(): Process[] {
    return [...this.shards, ...this.proxies, ...this.arbiters];
  }

  get sphere() {
    return this.settings.geometry === 'sphere';
  }

  /** A position in steps as others see it. */
  shown({ x, y }: Point) {
    const grid = this.#gridSteps;
    return { x: Math.round(x / grid) * grid + 0, y: Math.round(y / grid) * grid + 0 };
  }

  distance(a: Point, b: Point) {
    return Math.sqrt(shapeOf(this.settings.geometry).squaredDistance(a.x, a.y, b.x, b.y));
  }

  /** Brings a position that is a little outside of the world into it. */
  confine(x: number, y: number): Point {
    const clamp = (value: number, limit: number) => Math.max(-limit, Math.min(limit, value));
    if (!this.sphere) return { x: clamp(x, 1e10), y: clamp(y, 1e10) };
    return { x: Math.abs(x) > HALF_TURN ? x - Math.sign(x) * 2 * HALF_TURN : x, y: clamp(y, HALF_TURN / 2) };
  }

  addShard() {
    const shard = new ShardProcess(`shard${String(this.#started++).padStart(3, '0')}`, this);
    for (const other of this.shards) this.#dialSoon(shard, other);
    this.everyShard.set(shard.id, shard);
    this.shards.push(shard);
  }

  addProxy() {
    const proxy = new ProxyProcess(`proxy${this.#started++}`, this);
    const poll = () => {
      proxy.readShards(this);
      if (proxy.alive) this.time.after(POLL_MS, poll);
    };
    this.time.after(this.dice.between(0, POLL_MS), poll);
    this.proxies.push(proxy);
  }

  listedShards() {
    return [...this.everyShard.values()]
      .filter((shard) => shard.alive || this.time.nowMs < this.#listedUntilMs.get(shard))
      .map(({ id }) => ({
        id,
        address: id,
        status: this.listings.find((listed) => listed.id === id)?.status ?? 'idle',
      }));
  }

  addArbiter() {
    this.arbiters.push(new ArbiterProcess(`arbiter${this.#started++}`, this));
  }

  /** Single requests from a process to the shards. */
  callerOf(from: Process) {
    const { time, dice, network } = this;
    const delayMs = () => dice.next() ** 3 * network.maxDelayMs;
    const call = (address, { name, request: asked, reply, timeoutMs }, request) =>
      from.await((resolve, reject) => {
        const shard = this.shards.find(({ id }) => id === address);
        const bytes = encode(asked, request);
        const answer = async () => {
          const handler = shard.scheduler.calls.find(({ call }) => call.name === name);
          const answered = encode(reply, await handler.answer(asked.decode(bytes)));
          time.after(delayMs(), () => resolve(reply.decode(answered)));
        };
        time.after(delayMs(), () => shard?.step(() => answer().catch(reject)));
        time.after(timeoutMs, () => reject(new Error('no answer')));
      });
    return { call, keepOnly() {} };
  }

  nextNumber() {
    return ++this.#lastNumber;
  }

  /** Ends the run, also from inside a promise. */
  fail(fault: string) {
    this.time.failure ??= new Error(`at ${Math.round(this.time.nowMs)} ms, ${fault}`);
  }

  /** From steps to what a client says, and back. */
  publicPosition({ x, y }: Point) {
    return publicPosition({ x: fromSteps(x), y: fromSteps(y) }, this.settings.geometry);
  }

  publicArea(area: StepArea) {
    return publicArea(inUnits(area), this.settings.geometry);
  }

  inSteps(position): Point {
    const { x, y } = internalPoint(position, this.settings.geometry);
    return { x: toSteps(x) + 0, y: toSteps(y) + 0 };
  }

  /** A crash or an exit. If its machine is gone too, the others notice only the silence. */
  kill(process: Process, silently = false) {
    process.alive = false;
    if (process instanceof ShardProcess && !process.shard.drained)
      this.#listedUntilMs.set(process, this.time.nowMs + this.redis.registry.memberTtlMs);
    this.shards = this.shards.filter(({ alive }) => alive);
    this.proxies = this.proxies.filter(({ alive }) => alive);
    this.arbiters = this.arbiters.filter(({ alive }) => alive);
    for (const other of this.processes) this.network.cut(process, other, { silently });
  }

  transfers() {
    return this.shards
      .flatMap(({ shard }) => Object.values(shard.summary().counts.transfers))
      .reduce((a, b) => a + b, 0);
  }

  #dialSoon(a: Process, b: Process) {
    this.time.after(this.dice.between(0, POLL_MS), () => this.network.connect(a, b));
  }

  #dispatch() {
    this.time.after(POLL_MS, () => this.#dispatch());
    this.allocator.shards.update(this.shards.map(({ report }) => ({ ...report, geometry: this.settings.geometry })));
    if (!this.dispatcherUp) return;
    for (const order of this.#planner.plan(this.listings, this.time.nowMs)) {
      const process = this.shards.find(({ id }) => id === order.shard.id);
      process?.step(() => (order.kind === 'split' ? process.shard.split(order.to.id) : process.shard.merge()));
    }
    this.listings = this.shards.map(({ report }) => report);
  }
}
