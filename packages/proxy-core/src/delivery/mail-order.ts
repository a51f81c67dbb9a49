import type { Mail } from '@kiwano/rpc/messages';

/** Well past the ten seconds after which a shard stops naming a sender's last message. */
const FORGET_MS = 30_000;

/** Past this many messages behind a missing one, it counts as lost without more waiting. */
const MAX_HELD = 512;

interface Held {
  mail: Mail;
  arrivedMs: number;
}

interface Sender {
  connection: number;
  last: number;
  heardMs: number;
  /** By number. */
  held: Held[];
}

/** Lets each sender's messages through once and in order, though they come from one shard after another. */
export class MailOrder {
  readonly #deliver: (mail: Mail, arrivedMs: number) => void;
  /** The one heard from longest ago comes first. */
  readonly #senders = new Map<string, Sender>();
  readonly #blockedSinceMs = new Map<Sender, number>();

  constructor(deliver: (mail: Mail, arrivedMs: number) => void) {
    this.#deliver = deliver;
  }

  accept(mail: Mail, nowMs: number): void {
    let sender = this.#senders.get(mail.from);
    if (sender && mail.connection < sender.connection) return;
    if (sender && mail.connection > sender.connection) this.#release(sender, Infinity, nowMs);
    if (sender?.connection !== mail.connection) sender = { connection: mail.connection, last: 0, heardMs: 0, held: [] };
    sender.heardMs = nowMs;
    this.#senders.delete(mail.from);
    this.#senders.set(mail.from, sender);
    if (mail.number <= sender.last) return;

    const place = sender.held.findLastIndex((held) => held.mail.number < mail.number) + 1;
    sender.held.splice(place, 0, { mail, arrivedMs: nowMs });
    // One that follows no other starts afresh, as after a crash, so nothing before it is worth waiting for.
    const upTo = sender.held.length > MAX_HELD ? Infinity : mail.previous === 0 ? mail.number : 0;
    this.#release(sender, upTo, nowMs);
  }

  expire(nowMs: number, patienceMs: number): void {
    for (const [sender, sinceMs] of this.#blockedSinceMs) {
      if (nowMs - sinceMs >= patienceMs) this.#release(sender, sender.held[0].mail.number, nowMs);
    }
    for (const [id, sender] of this.#senders) {
      if (nowMs - sender.heardMs < FORGET_MS) break;
      this.#release(sender, Infinity, nowMs);
      this.#senders.delete(id);
    }
  }

  /** Delivers all up to a number, and then for as long as none is missing. */
  #release(sender: Sender, upTo: number, nowMs: number): void {
    const { held } = sender;
    while (held.length > 0 && (held[0].mail.number <= upTo || held[0].mail.previous <= sender.last)) {
      const { mail, arrivedMs } = held.shift() as Held;
      if (mail.number > sender.last) this.#deliver(mail, arrivedMs);
      sender.last = mail.number;
      this.#blockedSinceMs.delete(sender);
    }
    if (held.length > 0 && !this.#blockedSinceMs.has(sender)) this.#blockedSinceMs.set(sender, nowMs);
  }
}
