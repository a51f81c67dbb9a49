import type { Mail } from '@kiwano/rpc/messages';
import type { Session } from '../session/session.ts';
import type { ProxyTime } from '../session/settings.ts';
import type { ShardLink } from '../session/shard-link.ts';

interface Parts {
  time: ProxyTime;
  deliver(mail: Mail, receivers: Session[]): void;
}

interface Held {
  mail: Mail;
  sinceMs: number;
  /** Those who have yet to get it, and whether any other has. */
  receivers: Session[];
  begun: boolean;
  /** Their hosts that had not reported its fence at the last look. */
  awaited: ShardLink[];
}

const owesFence = (host: ShardLink | undefined, { fence, fencedShards }: Mail): boolean =>
  !!fence && !!host?.linked && (host.fences.get(fence.shard) ?? 0) < fence.number && fencedShards.includes(host.id);

const awaitedHosts = (mail: Mail, receivers: Session[]): ShardLink[] =>
  [...new Set(receivers.map(({ host }) => host))].filter((host): host is ShardLink => owesFence(host, mail));

/** Holds each message until its receivers have been sent what the sender did before it. */
export class FencedMail {
  readonly #parts: Parts;
  /** By sender, oldest first. */
  readonly #held = new Map<string, Held[]>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  add(mail: Mail, receivers: Session[]): void {
    const { time, deliver } = this.#parts;
    const queue = this.#held.get(mail.from);
    if (receivers.length === 0 || !(queue || mail.fence)) deliver(mail, receivers);
    else {
      const held = { mail, sinceMs: time.nowMs, receivers, begun: false, awaited: awaitedHosts(mail, receivers) };
      if (queue) queue.push(held);
      else this.#held.set(mail.from, [held]);
    }
  }

  /** Those who are likely to get a message at the next `release`. */
  *dueReceivers(): Iterable<Session> {
    for (const queue of this.#held.values()) for (const held of queue) if (this.#isDue(held)) yield* held.receivers;
  }

  /** Whether a message for this receiver has waited since that time or longer. */
  holdsSince(session: Session, ms: number): boolean {
    for (const queue of this.#held.values())
      if (queue.some(({ sinceMs, receivers }) => sinceMs <= ms && receivers.includes(session))) return true;
    return false;
  }

  release(): void {
    for (const [sender, queue] of this.#held) {
      /** Those who wait for an earlier message of this sender. */
      let behind: Set<Session> | undefined;
      for (const held of queue) {
        if (this.#isDue(held)) this.#deliverToReady(held, behind);
        else if (!held.begun) break;
        for (const session of held.receivers) behind = (behind ?? new Set()).add(session);
      }
      const rest = queue.filter(({ receivers }) => receivers.length > 0);
      if (rest.length > 0) this.#held.set(sender, rest);
      else this.#held.delete(sender);
    }
  }

  /** A receiver that is changing hosts must not hold up the others: in a large audience there always is one. */
  #deliverToReady(held: Held, behind: Set<Session> | undefined): void {
    const { mail, receivers } = held;
    const fenced = mail.fence && !this.#isOverdue(held);
    const waits = (session: Session): boolean =>
      !!(behind?.has(session) || (fenced && (session.nextHost !== undefined || owesFence(session.host, mail))));
    held.receivers = receivers.filter(waits);
    held.awaited = awaitedHosts(mail, held.receivers);
    held.begun = true;
    if (held.receivers.length < receivers.length)
      this.#parts.deliver(
        mail,
        receivers.filter((session) => !waits(session)),
      );
  }

  #isDue(held: Held): boolean {
    return this.#isOverdue(held) || !held.awaited.some((host) => owesFence(host, held.mail));
  }

  /** The fence was lost with a process or a link. */
  #isOverdue({ sinceMs }: Held): boolean {
    const { nowMs, patienceMs } = this.#parts.time;
    return nowMs - sinceMs >= patienceMs;
  }
}
