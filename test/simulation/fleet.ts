import { Planner, type ShardListing } from '@kiwano/overlay';
import { fromSteps, toSteps } from '@kiwano/protocol';
import { Clock } from './clock.ts';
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
  shards: ShardProcess[] = [];
  proxies: ProxyProcess[] = [];
  /** What the dispatcher last read. */
  listings: ShardListing[] = [];
  dispatcherUp = true;
  readonly #planner: Planner;
  #started = 0;

  constructor(dice: Dice, splitAt: number) {
    this.dice = dice;
    this.network = new Network(this.clock, dice, dice.pick([1, 5, 40, 150]));
    this.maxSkewMs = dice.pick([0, 5, 100]);
    this.settings = {
      k: dice.pick([1, 1, 2, 2, 3, 3, 4]),
      tickHz: 10,
      lingerMs: dice.pick([0, 300, 1000]),
      resumeGraceMs: dice.pick([1000, 4000]),
      outlineResolution: dice.pick([8, 64]),
      range: dice.chance(0.2) ? dice.pick([2, 25, 400]) : undefined,
      positionGrid: dice.chance(0.15) ? dice.pick([0.5, 10]) : undefined,
      hopHz: dice.chance(0.2) ? dice.pick([[30, 1], [10], [20, 5, 2]]) : undefined,
    };
    this.#planner = new Planner({ splitAt });
    this.#dispatch();
  }

  get processes(): Process[] {
    return [...this.shards, ...this.proxies];
  }

  /** A coordinate in steps as others see it. */
  shown(steps: number) {
    const grid = toSteps(this.settings.positionGrid ?? 0.01);
    return Math.round(steps / grid) * grid + 0;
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
