import { Stores } from '@kiwano/features';
import { MemoryRegistry, type Registry, RegistryUnavailableError } from '@kiwano/registry/pure';
import type { Fleet } from './fleet.ts';
import type { Process } from './process.ts';

const TIMEOUT_MS = 2000;
const MAX_DELAY_MS = 20;

/** The registry and the features' stores, behind connections that keep order, and can fail before or after a request arrives. */
export class Redis {
  registry: MemoryRegistry;
  /** When the last request that is on its way arrives. */
  busyUntilMs = 0;
  /** By id, when a claim last began a new avatar, whether or not its answer arrived. */
  readonly freshClaimMs = new Map<string, number>();
  readonly #fleet: Fleet;
  readonly #stores: Stores;
  readonly #cutUntilMs = new Map<Process, number>();
  readonly #lastArrivalMs = new Map<Process, number>();
  readonly #lastReplyMs = new Map<Process, number>();
  readonly #listeners = new Map<Process, Set<() => void>>();

  constructor(fleet: Fleet) {
    const { settings, time } = fleet;
    this.#fleet = fleet;
    this.registry = new MemoryRegistry({ ...settings, clock: time.clock() });
    this.#stores = new Stores({ settings, clock: time.clock() }, 'dev');
  }

  /** As it is, with no network between. */
  store(kind) {
    return this.#stores.get(kind);
  }

  cutOff(process: Process, forMs: number) {
    const { time } = this.#fleet;
    this.#cutUntilMs.set(process, Math.max(this.#cutUntilMs.get(process) ?? 0, time.nowMs + forMs));
    time.after(forMs, () => {
      if (this.#reaches(process)) for (const listener of this.#listeners.get(process) ?? []) process.step(listener);
    });
  }

  registryOf(process: Process): Registry {
    const listeners = new Set<() => void>();
    this.#listeners.set(process, listeners);
    const local = {
      clock: () => process.clock,
      connected: () => this.#reaches(process),
      memberTtlMs: () => this.registry.memberTtlMs,
      onConnect: () => (listener) => {
        listeners.add(listener);
        return () => listeners.delete(listener);
      },
    };
    const remote =
      (name) =>
      (...args) =>
        this.#request(process, () => this.#call(name, args), name === 'claim');
    return new Proxy({}, { get: (_, name) => (name in local ? local[name]() : remote(name)) }) as Registry;
  }

  storesOf(process: Process) {
    const remote =
      (store, name) =>
      (...args) => {
        const writes = name === 'exchange' && args[0].writes.length > 0;
        return this.#request(process, () => store[name](...args), writes || name === 'write', writes);
      };
    const get = (store, name) => (typeof store[name] === 'function' ? remote(store, name) : store[name]);
    return { get: (kind) => new Proxy(this.store(kind), { get }) };
  }

  #call(name: string, args) {
    const result = this.registry[name](...args);
    if (name === 'claim')
      result.then(({ taken, previous }) => {
        if (!taken && !previous?.resumed) this.freshClaimMs.set(args[0].id, this.#fleet.time.nowMs);
      });
    return result;
  }

  #reaches(process: Process) {
    return this.#fleet.time.nowMs >= (this.#cutUntilMs.get(process) ?? 0);
  }

  /** One that `mayLoseReply` sometimes has its effect and fails. One that `mayStray` can even have it much later. */
  #request(from: Process, run: () => Promise<unknown>, mayLoseReply: boolean, mayStray = false) {
    const { time, dice, network, failing } = this.#fleet;
    const inOrder = (lastMs: Map<Process, number>, action) => {
      const delayMs = dice.next() ** 3 * Math.min(network.maxDelayMs, MAX_DELAY_MS);
      lastMs.set(from, Math.max((lastMs.get(from) ?? 0) + 1e-6, time.nowMs + delayMs));
      time.at(lastMs.get(from), action);
    };
    return from.await((resolve, reject) => {
      const fail = (afterMs) =>
        time.after(afterMs, () => reject(new RegistryUnavailableError('Redis does not answer')));
      if (!this.#reaches(from)) return fail(dice.pick([0, TIMEOUT_MS]));
      const lost = failing && mayLoseReply && dice.chance(mayStray ? 0.08 : 0.03);
      if (lost) fail(dice.between(MAX_DELAY_MS, TIMEOUT_MS));
      const arrive = () => run().then((result) => lost || inOrder(this.#lastReplyMs, () => resolve(result)));
      if (!lost || !mayStray) return inOrder(this.#lastArrivalMs, arrive);
      const delayMs = dice.pick([0, 0, dice.between(0, 9000)]);
      this.busyUntilMs = Math.max(this.busyUntilMs, time.nowMs + delayMs);
      return time.after(delayMs, arrive);
    });
  }
}
