import { DEFAULT_SPACE, type Place, toSteps } from '@kiwano/protocol';
import { nearestShard, type ProxyContext, type Session, type ShardLink } from '@kiwano/proxy-core';
import type { Receivers } from '@kiwano/rpc/messages';
import { MessagingNews, type PlaceAnswer } from '../messages.pb.ts';

/** For all avatars of a proxy together. Each is answered within milliseconds, unless a shard fails. */
const MAX_QUESTIONS = 4096;

interface Question {
  place: Place;
  space: string;
  sender: Session;
  answer(receivers: Receivers[]): void;
  asked?: { link: ShardLink; atMs: number };
}

type Parts = Pick<ProxyContext, 'settings' | 'sessions' | 'toShard'>;

/** Finds out who is in a place, from the shard nearest to it or the sender's host. It asks until it has an answer. */
export class Places {
  readonly #parts: Parts;
  readonly #questions = new Map<number, Question>();
  #lastTicket = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get full(): boolean {
    return this.#questions.size >= MAX_QUESTIONS;
  }

  /** The question goes out with the next `flush`. */
  ask(question: Omit<Question, 'asked'>): void {
    this.#questions.set(++this.#lastTicket, question);
  }

  receive({ ticket, receivers }: PlaceAnswer): void {
    this.#questions.get(ticket)?.answer(receivers);
    this.#questions.delete(ticket);
  }

  flush(): void {
    const { settings, sessions, toShard } = this.#parts;
    const { nowMs, patienceMs } = sessions.time;
    for (const [ticket, question] of this.#questions) {
      const { place, space, sender, asked } = question;
      if (asked?.link.linked && nowMs - asked.atMs < patienceMs) continue;
      const [x, y, radius] = [place.x, place.y, place.radius].map(toSteps);
      const nearest = nearestShard(sessions.links.values(), x, y, settings.geometry);
      // A shard that hosts nobody may have just started, and not know the others yet.
      const link = space === DEFAULT_SPACE && nearest?.status?.hosted ? nearest : (sender.host ?? nearest);
      if (!link) return;
      question.asked = { link, atMs: nowMs };
      toShard(link.id, MessagingNews, { body: { $case: 'question', value: { ticket, x, y, radius, space } } });
    }
  }
}
