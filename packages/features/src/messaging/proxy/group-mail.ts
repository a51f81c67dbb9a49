import type { Ref } from '@kiwano/protocol';
import type { ProxyContext, Session, ShardLink } from '@kiwano/proxy-core';
import { type GroupAnswer, MessagingNews } from '../messages.pb.ts';

/** For all avatars of a proxy together. Further messages go to every proxy. */
const MAX_QUESTIONS = 4096;
/** So does a message whose question has had no answer for so long. */
const ANSWER_LIMIT_MS = 500;
/** After a shard has come or gone, a group's new keeper may not have heard from every proxy for so long. */
const UNSETTLED_MS = 3000;

type Parts = Pick<ProxyContext, 'sessions' | 'links' | 'toShard'>;

/** Sends a group's message only to the proxies that its keeper names. In any doubt, and in a small fleet, all get it. */
export class GroupMail {
  readonly #parts: Parts;
  /** Oldest first. */
  readonly #questions = new Map<number, { askedMs: number; answer(proxies: string[]): void }>();
  #lastTicket = 0;
  #seenVersion = -1;
  #settledMs = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Returns false if too many of the sender's requests wait already. */
  send(sender: Session, data: Uint8Array, group: string, keeper: ShardLink | undefined, ref?: Ref): boolean {
    const { sessions, toShard } = this.#parts;
    if (!keeper || !this.#keepersKnow()) return sessions.mailer.sendToTopic(sender, data, group, ref);
    const answer = sessions.mailer.sendToTopicAt(sender, data, group, ref);
    if (!answer) return false;
    const ticket = ++this.#lastTicket;
    this.#questions.set(ticket, { askedMs: sessions.time.nowMs, answer });
    toShard(keeper.id, MessagingNews, { body: { $case: 'groupQuestion', value: { ticket, group } } });
    return true;
  }

  receive({ ticket, proxies }: GroupAnswer): void {
    this.#questions.get(ticket)?.answer(proxies);
    this.#questions.delete(ticket);
  }

  flush(): void {
    const { sessions, links } = this.#parts;
    const { nowMs } = sessions.time;
    if (this.#seenVersion !== links.version)
      [this.#seenVersion, this.#settledMs] = [links.version, nowMs + UNSETTLED_MS];
    for (const [ticket, { askedMs }] of this.#questions) {
      if (nowMs - askedMs < ANSWER_LIMIT_MS) break;
      this.receive({ ticket, proxies: [] });
    }
  }

  #keepersKnow(): boolean {
    const { sessions, links } = this.#parts;
    const settled = this.#seenVersion === links.version && sessions.time.nowMs >= this.#settledMs;
    // A proxy that cannot reach a shard has chosen other keepers than the rest.
    return (
      settled && !sessions.keeper.linksAll && links.unreachable.length === 0 && this.#questions.size < MAX_QUESTIONS
    );
  }
}
