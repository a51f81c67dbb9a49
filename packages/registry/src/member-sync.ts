import { ignoreOutage, type MemberAnswer, type MemberQuery, type Registry } from './registry.ts';
import { Routine } from './routine.ts';

/** One announcement and one poll together keep a list well under a second old. */
const INTERVAL_MS = 300;

export interface Participant {
  ask(): MemberQuery;
  /** Without an answer, the registry is down or refuses. */
  hear(answer: MemberAnswer | undefined): void;
}

export interface Participation {
  syncNow(): void;
  /** The participant hears no more. Resolves once its last query is over. */
  leave(): Promise<void>;
}

const SYNCS = new WeakMap<Registry, MemberSync>();

/** All announcements and watches of a process share one call, since a call costs an idle role more than its content. */
class MemberSync {
  readonly #registry: Registry;
  readonly #participants = new Set<Participant>();
  readonly #routine: Routine;

  constructor(registry: Registry) {
    this.#registry = registry;
    this.#routine = new Routine(registry, INTERVAL_MS, () => this.#sync());
  }

  add(participant: Participant): Participation {
    // Later, so that the participant may refer to whatever its caller is still constructing.
    if (this.#participants.size > 0) queueMicrotask(() => this.#routine.run());
    this.#participants.add(participant);
    return {
      syncNow: () => void (this.#participants.has(participant) && this.#routine.run()),
      leave: (): Promise<void> => {
        if (!this.#participants.delete(participant) || this.#participants.size > 0) return this.#routine.settled();
        SYNCS.delete(this.#registry);
        return this.#routine.stop();
      },
    };
  }

  async #sync(): Promise<void> {
    const asking = [...this.#participants];
    const answers = await this.#registry.syncMembers(asking.map((one) => one.ask())).catch(ignoreOutage);
    for (const [index, one] of asking.entries()) if (this.#participants.has(one)) one.hear(answers?.[index]);
  }
}

export function participate(registry: Registry, participant: Participant): Participation {
  const sync = SYNCS.get(registry) ?? new MemberSync(registry);
  SYNCS.set(registry, sync);
  return sync.add(participant);
}
