import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises';
import { Parcel } from '@kiwano/rpc/messages';

/** What one worker tells another in one round. */
export interface Word<Facts = unknown> {
  facts?: Facts;
  numbers?: Float64Array;
}

/** What a worker has sent for the last meeting that it spoke of. Rounds keep it to a parcel or two. */
export interface Inbox {
  meeting: string;
  parcels: Parcel[];
  adjourned: boolean;
}

/** The meeting is over, and the workers must gather again. */
export class Adjourned extends Error {
  override name = 'Adjourned';
}

export interface Post {
  send(to: string, parcel: Parcel): void;
  readonly queuedBytes: number;
}

/** A link that takes longer than this to send is not helped by waiting. */
const SEND_PATIENCE_MS = 100;

const NO_NUMBERS = new Float64Array(0);
const EMPTY: Parcel = Parcel.decode(new Uint8Array(0));

export const parcelOf = (fields: Partial<Parcel>): Parcel => ({ ...EMPTY, ...fields });

/** One list of workers that go through the same rounds. Any of them can end it for all. */
export class Meeting {
  readonly id: string;
  readonly workers: readonly string[];
  /** This worker's place in the list. */
  readonly own: number;
  readonly #inboxes: ReadonlyMap<string, Inbox>;
  readonly #post: Post;
  #over = false;
  #wake: (() => void) | undefined;

  constructor(id: string, workers: string[], self: string, inboxes: ReadonlyMap<string, Inbox>, post: Post) {
    this.id = id;
    this.workers = workers;
    this.own = workers.indexOf(self);
    this.#inboxes = inboxes;
    this.#post = post;
  }

  /** Tells each worker its word, and gives what each has told this one. Throws `Adjourned`. */
  async round<Facts>(wordFor: (worker: number) => Word<Facts>): Promise<Required<Word<Facts>>[]> {
    this.check();
    const words = this.workers.map((_, worker) => wordFor(worker));
    for (const [worker, { facts, numbers = NO_NUMBERS }] of words.entries()) {
      if (worker === this.own) continue;
      const bytes = new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
      this.#post.send(
        this.workers[worker],
        parcelOf({ meeting: this.id, facts: JSON.stringify(facts ?? null), numbers: bytes }),
      );
    }
    await this.#sent();
    while (this.workers.some((id, worker) => worker !== this.own && !this.#inboxOf(id)?.parcels.length)) {
      this.check();
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    return this.workers.map((id, worker) => {
      if (worker === this.own) return { numbers: NO_NUMBERS, ...words[worker] } as Required<Word<Facts>>;
      const { facts, numbers } = (this.#inboxOf(id) as Inbox).parcels.shift() as Parcel;
      // The copy is aligned.
      return { facts: JSON.parse(facts), numbers: new Float64Array(new Uint8Array(numbers).buffer) };
    });
  }

  check(): void {
    if (this.#over || this.workers.some((id) => this.#inboxOf(id)?.adjourned)) throw new Adjourned();
  }

  /** Call when an inbox has changed. */
  notify(): void {
    this.#wake?.();
  }

  adjourn(): void {
    if (this.#over) return;
    this.#over = true;
    for (const id of this.workers) this.#post.send(id, parcelOf({ meeting: this.id, adjourned: true }));
    this.notify();
  }

  /** Parcels leave only while the event loop turns, and a step would keep the others waiting for them. */
  async #sent(): Promise<void> {
    const untilMs = performance.now() + SEND_PATIENCE_MS;
    for (let turn = 0; this.#post.queuedBytes > 0 && performance.now() < untilMs; turn++)
      await (turn < 4 ? breathe() : sleep(1));
  }

  #inboxOf(worker: string): Inbox | undefined {
    const inbox = this.#inboxes.get(worker);
    return inbox?.meeting === this.id ? inbox : undefined;
  }
}
