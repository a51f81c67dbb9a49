import { setTimeout as sleep } from 'node:timers/promises';
import { connect, connectGateway } from '@kiwano/client';
import { fromSteps } from '@kiwano/protocol';
import { Dice } from '../fault-sim/dice.ts';
import { API_KEY } from '../support/role-fleet.ts';
import { Walkers } from './measure.ts';
import { joinPatiently } from './paper-crowd.ts';

/** It takes in up to 80 avatars, about as many as a view. */
export const RANGE = 5;

const STEP_MS = 50;
const DEED_EVERY_MS = 10_000;
const AVATARS_A_THING = 5;
const PROBES = 10;

const inUnits = ({ x, y }) => ({ x: fromSteps(x), y: fromSteps(y) });
const lostRace = (error) => (error.code === 'conflict' ? undefined : Promise.reject(error));

/** The standard crowd on two gateways. It can play: each avatar then eats and attacks once in 10 s. */
export class Game {
  readonly latencies = { join: [], attack: [], eat: [], transfer: [] };
  readonly failures = [];
  readonly gateways = [];
  readonly #dice = new Dice(1);
  readonly #walkers: Walkers;
  readonly #url: string;
  readonly #count: number;
  readonly #avatars = [];
  #sites = [];
  #timer;
  #probes = 0;

  constructor(url: string, count: number, intervalMs: number) {
    this.#url = url;
    this.#count = count;
    this.#walkers = new Walkers(count, intervalMs);
  }

  async start() {
    for (let index = 0; index < 2; index++) this.gateways.push(await connectGateway(this.#url, { token: API_KEY }));
    const join = async (index) => {
      const placed = this.#walkers.at(index);
      this.#avatars[index] = await joinPatiently(this.gateways[index % 2], { id: placed.id, ...inUnits(placed) });
    };
    for (let at = 0; at < this.#count; at += 250)
      await Promise.all(Array.from({ length: 250 }, (_, i) => join(at + i)));
    const move = (index, x, y) => this.#avatars[index].move(inUnits({ x, y }));
    this.#timer = setInterval(() => this.#walkers.step({ move }, STEP_MS), STEP_MS);
    return this;
  }

  /** Food and a monster at the place of every fifth avatar. */
  async furnish() {
    this.#sites = Array.from({ length: this.#count / AVATARS_A_THING }, (_, i) => inUnits(this.#walkers.at(i)));
    const create = (kind) =>
      this.#sites.map((at, i) => this.gateways[0].putObject({ id: `${kind} ${i}`, ...at, state: 0 }));
    for (const kind of ['food', 'monster']) await Promise.all(create(kind));
  }

  /** Meanwhile players on sockets of their own come, do one of everything, and go. Only they are timed. */
  async play(forMs: number) {
    const startMs = performance.now();
    const untilMs = startMs + forMs;
    let turn = 0;
    const deeds = setInterval(() => {
      // By the clock, so that a late timer does not lighten the load.
      for (const end = (this.#count * (performance.now() - startMs)) / DEED_EVERY_MS; turn < end; turn++) {
        const index = turn % this.#count;
        const [avatar, { objects }, at] = [
          this.#avatars[index],
          this.gateways[index % 2],
          inUnits(this.#walkers.at(index)),
        ];
        for (const deed of [this.#eat, this.#attack])
          deed.call(this, avatar, objects, at)?.catch((error) => this.failures.push(error.code));
      }
    }, STEP_MS);
    const probe = async () => {
      while (performance.now() < untilMs) await this.#visit().catch((error) => this.failures.push(error.code));
    };
    await Promise.all(Array.from({ length: PROBES }, probe));
    clearInterval(deeds);
  }

  async stop() {
    clearInterval(this.#timer);
    await Promise.all(this.gateways.map((gateway) => gateway.close()));
  }

  async #visit() {
    const timed = async (name, work) => {
      // Or each deed would begin just after the tick that ended the last.
      await sleep(this.#dice.between(100, 300));
      const startMs = performance.now();
      const promise = work();
      const result = await promise;
      if (promise) this.latencies[name].push(performance.now() - startMs);
      return result;
    };
    const sees = (me, site) =>
      new Promise((resolve) =>
        me.on('update', () => me.objects.has(`monster ${this.#sites.indexOf(site)}`) && resolve(me)),
      );
    const from = this.#dice.pick(this.#sites);
    const to = this.#dice.pick(this.#sites.filter(({ x, y }) => Math.hypot(x - from.x, y - from.y) > 2 * RANGE));
    const me = await timed('join', () =>
      connect(this.#url, { id: `probe ${this.#probes++}`, ...from }).then((it) => sees(it, from)),
    );
    await timed('attack', () => this.#attack(me, me.objects, from));
    await timed('eat', () => this.#eat(me, me.objects, from));
    await timed('transfer', () => {
      me.move(to);
      return sees(me, to);
    });
    await me.leave();
  }

  #pick(kind, objects, at) {
    const near = this.#sites.flatMap(({ x, y }, index) =>
      (x - at.x) ** 2 + (y - at.y) ** 2 < (0.8 * RANGE) ** 2 ? index : [],
    );
    return objects.get(`${kind} ${this.#dice.pick(near)}`);
  }

  #attack(avatar, objects, at) {
    const monster = this.#pick('monster', objects, at);
    return monster && avatar.putObject({ ...monster, state: monster.state + 1 }).catch(lostRace);
  }

  #eat(avatar, objects, at) {
    const food = this.#pick('food', objects, at);
    const regrow = () =>
      void this.gateways[0].putObject({ ...food, version: 0 }).catch(({ code }) => this.failures.push(code));
    return food && avatar.deleteObject(food).then(regrow, lostRace);
  }
}
