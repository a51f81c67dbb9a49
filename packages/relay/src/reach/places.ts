import { toSteps } from '@kiwano/protocol';
import { type Circle, emptyInputBatch, type PlaceAnswer, type Receivers } from '@kiwano/rpc/messages';
import { nearestShard } from '../placement.ts';
import type { RelayState } from '../relay-state.ts';
import type { ShardLink } from '../shard-link.ts';

/** For all avatars of a proxy together. Each is answered within milliseconds, unless a shard fails. */
const MAX_QUESTIONS = 4096;

interface Question {
  place: Circle;
  answer(receivers: Receivers[]): void;
  asked?: { link: ShardLink; atMs: number };
}

/** Finds out who is in a place, from the shard whose barycenter is nearest to it. It asks until it has an answer. */
export class Places {
  readonly #state: RelayState;
  readonly #questions = new Map<number, Question>();
  #lastTicket = 0;

  constructor(state: RelayState) {
    this.#state = state;
  }

  get full(): boolean {
    return this.#questions.size >= MAX_QUESTIONS;
  }

  /** The question goes out with the next `flush`. */
  ask(place: Circle, answer: Question['answer']): void {
    this.#questions.set(++this.#lastTicket, { place, answer });
  }

  receive({ ticket, receivers }: PlaceAnswer): void {
    this.#questions.get(ticket)?.answer(receivers);
    this.#questions.delete(ticket);
  }

  flush(): void {
    const { links, output, settings, nowMs, patienceMs } = this.#state;
    for (const [ticket, question] of this.#questions) {
      const { place, asked } = question;
      if (asked?.link.linked && nowMs - asked.atMs < patienceMs) continue;
      const [x, y, radius] = [place.x, place.y, place.radius].map(toSteps);
      const link = nearestShard(links.values(), x, y, settings.geometry);
      if (!link) return;
      question.asked = { link, atMs: nowMs };
      output.toShard(link.id, { ...emptyInputBatch(), place: { ticket, x, y, radius } });
    }
  }
}
