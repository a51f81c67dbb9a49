import type { Session } from '../session/session.ts';
import { isLater, type KeptMessage, type Origin, type Progress } from './origin.ts';

/** Seconds of the busiest chat. With more, the client stays where it is. */
const MAX_KEPT = 8192;

/**
 * Collects the messages of an avatar whose client is about to come from another proxy. Both proxies get them for a
 * while. Once the client is here, it is given those that the other proxy has not given it.
 */
export class Standby {
  readonly id: string;
  /** The number under which shards address it. */
  readonly key: number;
  readonly groups: readonly string[];
  /** What comes sooner may have passed the other proxy before that began to keep count. */
  collectingSinceMs: number | undefined;
  /** Present once the client is here. */
  session: Session | undefined;
  readonly #overflow: () => void;
  #progress = new Map<string, Origin>();
  /** Absent once the client has had its first view. */
  #kept: KeptMessage<Session>[] | undefined = [];

  constructor(id: string, key: number, groups: readonly string[], overflow: () => void) {
    this.id = id;
    this.key = key;
    this.groups = groups;
    this.#overflow = overflow;
  }

  take(message: KeptMessage<Session>): void {
    const { arrivedMs = Infinity } = message;
    if (this.collectingSinceMs === undefined || arrivedMs < this.collectingSinceMs) return;
    if (this.session && !(message.followsView && this.#kept)) this.#give(message);
    else if (this.#kept?.length === MAX_KEPT) this.#overflow();
    else this.#kept?.push(message);
  }

  arrive(session: Session, groups: readonly string[], progress: Progress): void {
    const kept = this.#kept?.splice(0) ?? [];
    this.session = session;
    this.collectingSinceMs ??= -Infinity;
    this.#progress = new Map(progress.map((origin) => [origin.source, origin]));
    for (const message of kept) if (!message.group || groups.includes(message.group)) this.take(message);
  }

  /** The client has had its first view. */
  release(): void {
    const kept = this.#kept ?? [];
    this.#kept = undefined;
    for (const message of kept) this.#give(message);
  }

  #give({ origin, give }: KeptMessage<Session>): void {
    if (!isLater(origin, this.#progress.get(origin.source))) return;
    this.#progress.set(origin.source, origin);
    give(this.session as Session);
  }
}
