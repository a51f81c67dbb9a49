import { setTimeout as sleep } from 'node:timers/promises';
import { connect, connectGateway } from '@kiwano/client';
import type { Placed } from '@kiwano/geometry';
import { fromSteps, toSteps } from '@kiwano/protocol';
import { Dice } from '../fault-sim/dice.ts';
import { API_KEY } from '../support/role-fleet.ts';
import { indexOf } from './live/judge.ts';
import { Walkers } from './measure.ts';
import { StepLog } from './paper-log.ts';

export const GATEWAYS = 8;

/** Avatars on sockets of their own. A gateway's update merges the shards, and could hide one that is late. */
export const PROBES = 16;

/** As in the paper. */
const JOIN_AT_ONCE = 1000;
const JOIN_ATTEMPTS = 10;
const SEND_EVERY_MS = 20;

/** Enough of the gateways to see everybody, since none sees its own. */
const NOTING_GATEWAYS = 2;

/** Shards that are late refuse joins for a while, and say when to try again. */
export async function joinPatiently(gateway, options) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await gateway.join(options);
    } catch (error) {
      if (error.code !== 'overloaded' || attempt === JOIN_ATTEMPTS) throw error;
      await sleep(error.retryAfterMs);
    }
  }
}

/** The standard crowd, dealt at random to gateways of the SDK. The probes come on top of `count`. */
export class PaperCrowd {
  readonly avatars: Placed[];
  readonly log: StepLog;
  readonly gateways = [];
  readonly probes = [];
  /** Each avatar's handle, and its gateway. */
  readonly handles = [];
  readonly carriers = [];
  /** When each connection got its updates. */
  readonly arrivals = new Map<object, number[]>();
  /** Errors, drops and removals. */
  readonly mishaps: string[] = [];
  readonly #walkers: Walkers;

  constructor(count: number, intervalMs: number) {
    this.#walkers = new Walkers(count + PROBES, intervalMs);
    this.avatars = Array.from({ length: count + PROBES }, (_, index) => this.#walkers.at(index));
    this.log = new StepLog(this.avatars);
  }

  async join(url: string) {
    while (this.gateways.length < GATEWAYS)
      this.gateways.push(this.#watch(await connectGateway(url, { token: API_KEY })));
    for (const gateway of this.gateways.slice(0, NOTING_GATEWAYS)) this.#noteMoves(gateway);
    const dice = new Dice(1);
    const probeEvery = Math.floor(this.avatars.length / PROBES);
    const joinOne = async ({ id, x, y }: Placed) => {
      const index = indexOf(id);
      const options = { id, x: fromSteps(x), y: fromSteps(y) };
      if (index % probeEvery === probeEvery - 1 && index < PROBES * probeEvery) {
        this.handles[index] = this.#watch(await connect(url, options));
        this.probes.push(this.handles[index]);
      } else {
        this.carriers[index] = dice.pick(this.gateways);
        this.handles[index] = await joinPatiently(this.carriers[index], options);
      }
    };
    for (let at = 0; at < this.avatars.length; at += JOIN_AT_ONCE)
      await Promise.all(this.avatars.slice(at, at + JOIN_AT_ONCE).map(joinOne));
  }

  move(index: number, x: number, y: number) {
    const avatar = this.avatars[index];
    if (avatar.x === x && avatar.y === y) return;
    avatar.x = x;
    avatar.y = y;
    this.log.sent(index, x, y, performance.now());
    this.handles[index].move({ x: fromSteps(x), y: fromSteps(y) });
  }

  async walkFor(forMs: number) {
    const fromMs = performance.now();
    for (let walkedMs = 0; walkedMs < forMs; ) {
      await sleep(SEND_EVERY_MS);
      const elapsedMs = performance.now() - fromMs;
      this.#walkers.step(this, elapsedMs - walkedMs);
      walkedMs = elapsedMs;
    }
  }

  /** Whom an avatar sees, and the time of the update as of which it does. */
  async viewOf(index: number): Promise<{ index: number; ids: string[]; time: number }> {
    const [handle, carrier] = [this.handles[index], this.carriers[index]];
    const ids = carrier ? await handle.view() : [...handle.neighbors.keys()];
    return { index, ids, time: (carrier ?? handle).time };
  }

  stop() {
    return Promise.all([...this.gateways.map((gateway) => gateway.close()), ...this.probes.map((me) => me.leave())]);
  }

  #watch(connection) {
    const arrivals = [];
    this.arrivals.set(connection, arrivals);
    connection.on('update', ({ time }) => {
      connection.time = time;
      arrivals.push(performance.now());
    });
    for (const name of connection.join ? ['error', 'drop', 'remove'] : ['error', 'drop'])
      connection.on(name, ({ code }) => this.mishaps.push(`${name} ${code}`));
    return connection;
  }

  #noteMoves(gateway) {
    const moved = [];
    for (const name of ['enter', 'move']) gateway.on(name, (neighbor) => moved.push(neighbor));
    gateway.on('update', ({ time }) => {
      const nowMs = performance.now();
      for (const { id, x, y } of moved.splice(0)) this.log.seen(indexOf(id), toSteps(x), toSteps(y), time, nowMs);
    });
  }
}
