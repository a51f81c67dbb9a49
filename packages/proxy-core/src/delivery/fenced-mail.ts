import type { Mail } from '@kiwano/rpc/messages';
import type { Session } from '../session/session.ts';
import type { ProxyTime } from '../session/settings.ts';
import type { ShardLink } from '../session/shard-links.ts';

interface Parts {
  time: ProxyTime;
  receiversOf(mail: Mail): Session[];
  deliver(mail: Mail, receivers: Session[]): void;
}

interface Held {
  mail: Mail;
  sinceMs: number;
  /** The hosts of its receivers that had not reported its fence at the last look. */
  awaited: ShardLink[];
}

const owesFence = (host: ShardLink, { fence, fencedShards }: Mail): boolean =>
  !!fence && host.linked && (host.fences.get(fence.shard) ?? 0) < fence.number && fencedShards.includes(host.id);

/** Holds each message until its receivers have been sent what the sender did before it. */
export class FencedMail {
  readonly #parts: Parts;
  /** By sender, oldest first. */
  readonly #held = new Map<string, Held[]>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  add(mail: Mail): void {
    const { time, receiversOf, deliver } = this.#parts;
    const queue = this.#held.get(mail.from);
    const receivers = receiversOf(mail);
    if (!queue && (!mail.fence || receivers.length === 0)) deliver(mail, receivers);
    else {
      const held = { mail, sinceMs: time.nowMs, awaited: this.#awaitedHosts(mail, receivers) };
      if (queue) queue.push(held);
      else this.#held.set(mail.from, [held]);
    }
  }

  /** Those who are likely to get a message at the next `release`. */
  *dueReceivers(): Iterable<Session> {
    for (const [first] of this.#held.values()) if (this.#isDue(first)) yield* this.#parts.receiversOf(first.mail);
  }

  release(): void {
    for (const [sender, queue] of this.#held) {
      while (queue.length > 0 && this.#tryToDeliver(queue[0])) queue.shift();
      if (queue.length === 0) this.#held.delete(sender);
    }
  }

  #tryToDeliver(held: Held): boolean {
    if (!this.#isDue(held)) return false;
    const { mail } = held;
    const receivers = this.#parts.receiversOf(mail);
    if (mail.fence && !this.#isOverdue(held)) {
      // A receiver may have changed hosts meanwhile.
      held.awaited = this.#awaitedHosts(mail, receivers);
      if (held.awaited.length > 0 || receivers.some(({ nextHost }) => nextHost !== undefined)) return false;
    }
    this.#parts.deliver(mail, receivers);
    return true;
  }

  #awaitedHosts(mail: Mail, receivers: Session[]): ShardLink[] {
    const hosts = new Set<ShardLink>();
    for (const { host } of receivers) if (host) hosts.add(host);
    return [...hosts].filter((host) => owesFence(host, mail));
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
