import { MemoryLedger } from '@kiwano/objects';
import type { Fleet } from './fleet.ts';
import type { Process } from './network.ts';

const TIMEOUT_MS = 2000;

/** The object store, behind a network that can lose a request or a reply, or deliver a request much later. */
export class Depot {
  readonly ledger: MemoryLedger;
  /** When the last request that is on its way arrives. */
  busyUntilMs = 0;
  readonly #fleet: Fleet;
  readonly #cutUntilMs = new Map<Process, number>();

  constructor(fleet: Fleet) {
    this.#fleet = fleet;
    this.ledger = new MemoryLedger(fleet.settings.geometry);
  }

  cutOff(process: Process, forMs: number) {
    this.#cutUntilMs.set(process, this.#fleet.clock.nowMs + forMs);
  }

  exchange(from: Process, request, answer) {
    const { clock, dice, network, failing } = this.#fleet;
    const delayMs = () => dice.next() ** 3 * network.maxDelayMs;
    const reply = (afterMs, result?) => clock.after(afterMs, () => from.step(() => answer(result)));
    const arrive = (afterMs, then) => {
      if (request.writes.length > 0) this.busyUntilMs = Math.max(this.busyUntilMs, clock.nowMs + afterMs);
      clock.after(afterMs, () => then(this.ledger.exchange(request, 1e6 + Math.round(clock.nowMs))));
    };
    if (clock.nowMs < (this.#cutUntilMs.get(from) ?? 0)) reply(dice.pick([0, TIMEOUT_MS]));
    else if (failing && request.writes.length > 0 && dice.chance(0.08)) {
      arrive(dice.pick([0, 0, dice.between(0, 9000)]), () => {});
      reply(dice.between(0, TIMEOUT_MS));
    } else arrive(delayMs(), (result) => reply(delayMs(), result));
  }
}
