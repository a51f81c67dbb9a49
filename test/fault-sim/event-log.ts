import assert from 'node:assert/strict';
import { EVENT_STORE } from '../../packages/features/src/events/index.ts';
import type { Fleet } from './fleet.ts';
import type { Population } from './population.ts';

/** Longer than it takes a new proxy to end the visits of a dead one. */
const SWEEP_LIMIT_MS = 15_000;

/** The game's backend, which reads the events and holds each visit to one `join` and then one `leave`. */
export class EventLog {
  readonly #fleet: Fleet;
  readonly #population: Population;
  /** By an avatar's id, its open visit. */
  readonly #open = new Map<string, string>();
  readonly #begun = new Set<string>();
  readonly #emitted = new Set<number>();
  #cursor: string | undefined;

  constructor(fleet: Fleet, population: Population) {
    this.#fleet = fleet;
    this.#population = population;
  }

  /** The open visits come to be those of the avatars that are online. Then all leave, and no visit stays open. */
  async assertComplete() {
    const { time, registryFailed } = this.#fleet;
    const { logins, online } = this.#population;
    assert.equal(await time.runUntil(() => this.#fault(), SWEEP_LIMIT_MS), undefined);
    // While a proxy is cut off from Redis, a join in its queue dies with it, or is overtaken by a later login.
    const excused = (login) => registryFailed && (!login.proxy.alive || login.identity.login !== login);
    const unknown = logins.find((login) => login.eventVisit && !this.#begun.has(login.eventVisit) && !excused(login));
    assert(!unknown, `${unknown?.name} was welcomed to a visit that has no join`);
    for (const camera of this.#population.cameras.open) camera.hangUp(true);
    for (const login of online) login.leave();
    assert.equal(await time.runUntil(() => this.#fault(), SWEEP_LIMIT_MS), undefined);
  }

  async #fault() {
    const { events, next } = await this.#fleet.redis.store(EVENT_STORE).read(this.#cursor, Infinity);
    this.#cursor = next;
    for (const event of events) this.#take(JSON.parse(event));
    const { online } = this.#population;
    const missing = online.find(({ name, player }) => this.#open.get(name) !== player.note.visit);
    if (missing) return `${missing.name} is online, and its visit is not open`;
    const stale = [...this.#open.keys()].find((id) => !online.some(({ name }) => name === id));
    return stale && `${stale} is offline, and its visit has no leave`;
  }

  #take({ type, id, visit, data }) {
    if (type === 'join') {
      assert(!this.#begun.has(visit), `a visit of ${id} has two joins`);
      assert(!this.#open.has(id), `two visits of ${id} overlap`);
      this.#begun.add(visit);
      this.#open.set(id, visit);
      return;
    }
    assert(this.#open.get(id) === visit, `${id} has a ${type} event outside of its visit`);
    if (type === 'leave') this.#open.delete(id);
    if (type !== 'custom') return;
    assert(!this.#emitted.has(data), `an event of ${id} was written twice`);
    this.#emitted.add(data);
  }
}
