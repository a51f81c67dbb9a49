import { type Point, spaceOf } from '@kiwano/geometry';
import { Planner, type ShardListing } from '@kiwano/overlay';
import { fromSteps, toSteps } from '@kiwano/protocol';
import { HALF_TURN } from '@kiwano/rpc/messages';
import { Clock } from './clock.ts';
import { Depot } from './depot.ts';
import type { Dice } from './dice.ts';
import { Network, type Process } from './network.ts';
import { ProxyProcess, ShardProcess } from './processes.ts';

const POLL_MS = 300;

/** Shards, proxies and a dispatcher, with settings and a network drawn from the dice. */
export class Fleet {
  readonly clock = new Clock();
  readonly dice: Dice;
  readonly network: Network;
  readonly settings;
  readonly maxSkewMs: number;
  readonly depot: Depot;
  shards: ShardProcess[] = [];
  proxies: ProxyProcess[] = [];
  /** What the dispatcher last read. */
  listings: ShardListing[] = [];
  dispatcherUp = true;
  /** Whether this world has failures, which excuse a lost message or a flicker. */
  failing = false;
  readonly #planner: Planner;
  readonly #gridSteps: number;
  #started = 0;

  constructor(dice: Dice, splitAt: number, fixedSettings = {}) {
    this.dice = dice;
    this.network = new Network(this.clock, dice, dice.pick([1, 5, 40, 150]));
    this.maxSkewMs = dice.pick([0, 5, 100]);
    this.settings = {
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
      maxQueuedBytes: 2 ** 20,
      maxStallMs: 10_000,
      objectRange: dice.pick([3, 20, 100, 1e6]),
      maxObjectsInView: dice.pick([2, 500, 500]),
      ...fixedSettings,
    };
    this.depot = new Depot(this);
    const { geometry, positionGrid } = this.settings;
    this.#gridSteps = positionGrid ? spaceOf(geometry).gridSteps(toSteps(positionGrid)) : 1;
    this.#planner = new Planner({ splitAt });
    this.#dispatch();
  }

  get processes(): Process[] {
    return [...this.shards, ...this.proxies];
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
    return Math.sqrt(spaceOf(this.settings.geometry).squaredDistance(a.x, a.y, b.x, b.y));
  }

  /** Brings a position that is a little outside of the world into it. */
  confine(x: number, y: number): Point {
    const clamp = (value: number, limit: number) => Math.max(-limit, Math.min(limit, value));
    if (!this.sphere) return { x: clamp(x, 1e10), y: clamp(y, 1e10) };
    return { x: Math.abs(x) > HALF_TURN ? x - Math.sign(x) * 2 * HALF_TURN : x, y: clamp(y, HALF_TURN / 2) };
  }

  addShard() {
    const shard = new ShardProcess(`shard${String(this.#started++).padStart(3, '0')}`, this);
    for (const other of this.processes) this.#dialSoon(shard, other);
    this.shards.push(shard);
  }

  addProxy() {
    const proxy = new ProxyProcess(`proxy${this.#started++}`, this);
    for (const shard of this.shards) this.#dialSoon(proxy, shard);
    this.proxies.push(proxy);
  }

  /** A crash or an exit. If its machine is gone too, the others notice only the silence. */
  kill(process: Process, silently = false) {
    process.alive = false;
    this.shards = this.shards.filter(({ alive }) => alive);
    this.proxies = this.proxies.filter(({ alive }) => alive);
    for (const other of this.processes) this.network.cut(process, other, { silently });
  }

  transfers() {
    return this.shards
      .flatMap(({ shard }) => Object.values(shard.summary().counts.transfers))
      .reduce((a, b) => a + b, 0);
  }

  #dialSoon(a: Process, b: Process) {
    this.clock.after(this.dice.between(0, POLL_MS), () => this.network.connect(a, b));
  }

  #dispatch() {
    this.clock.after(POLL_MS, () => this.#dispatch());
    if (!this.dispatcherUp) return;
    for (const order of this.#planner.plan(this.listings, this.clock.nowMs)) {
      const process = this.shards.find(({ id }) => id === order.shard.id);
      process?.step(() => (order.kind === 'split' ? process.shard.split(order.to.id) : process.shard.merge()));
    }
    this.listings = this.shards.map(({ id, shard }) => {
      const { status, hosted, barycenter: center } = shard.summary();
      const barycenter = center ? { x: fromSteps(center.x), y: fromSteps(center.y) } : null;
      return { id, address: id, status, hosted, barycenter, busy: 0, late: false };
    });
  }
}
