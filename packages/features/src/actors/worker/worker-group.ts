import { setTimeout as sleep, setImmediate as yieldToLinks } from 'node:timers/promises';
import { WorkerMessage } from '../messages.pb.ts';

/** What one worker tells another in one round. */
export interface Contribution<Facts = unknown> {
  facts?: Facts;
  numbers?: Float64Array;
}

/** What a worker has sent for the last group that it spoke of. Rounds keep it to a message or two. */
export interface Inbox {
  group: string;
  messages: WorkerMessage[];
  ended: boolean;
}

/** The group is over, and the workers must gather again. */
export class GroupEnded extends Error {
  override name = 'GroupEnded';
}

export interface Sender {
  send(to: string, message: WorkerMessage): void;
  readonly queuedBytes: number;
}

/** A link that takes longer than this to send is not helped by waiting. */
const SEND_PATIENCE_MS = 100;

const NO_NUMBERS = new Float64Array(0);
const EMPTY: WorkerMessage = WorkerMessage.decode(new Uint8Array(0));

export const messageOf = (fields: Partial<WorkerMessage>): WorkerMessage => ({ ...EMPTY, ...fields });

/** One list of workers that go through the same rounds. Any of them can end it for all. */
export class WorkerGroup {
  readonly id: string;
  readonly workers: readonly string[];
  /** This worker's place in the list. */
  readonly own: number;
  readonly #inboxes: ReadonlyMap<string, Inbox>;
  readonly #sender: Sender;
  #over = false;
  #wake: (() => void) | undefined;

  constructor(id: string, workers: string[], self: string, inboxes: ReadonlyMap<string, Inbox>, sender: Sender) {
    this.id = id;
    this.workers = workers;
    this.own = workers.indexOf(self);
    this.#inboxes = inboxes;
    this.#sender = sender;
  }

  /** Tells each worker its contribution, and gives what each has told this one. Throws `GroupEnded`. */
  async round<Facts>(
    contributionFor: (worker: number) => Contribution<Facts>,
  ): Promise<Required<Contribution<Facts>>[]> {
    this.check();
    const contributions = this.workers.map((_, worker) => contributionFor(worker));
    for (const [worker, { facts, numbers = NO_NUMBERS }] of contributions.entries()) {
      if (worker === this.own) continue;
      const bytes = new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
      this.#sender.send(
        this.workers[worker],
        messageOf({ group: this.id, facts: JSON.stringify(facts ?? null), numbers: bytes }),
      );
    }
    await this.#sent();
    while (this.workers.some((id, worker) => worker !== this.own && !this.#inboxOf(id)?.messages.length)) {
      this.check();
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    return this.workers.map((id, worker) => {
      if (worker === this.own)
        return { numbers: NO_NUMBERS, ...contributions[worker] } as Required<Contribution<Facts>>;
      const { facts, numbers } = (this.#inboxOf(id) as Inbox).messages.shift() as WorkerMessage;
      // The copy is aligned.
      return { facts: JSON.parse(facts), numbers: new Float64Array(new Uint8Array(numbers).buffer) };
    });
  }

  check(): void {
    if (this.#over || this.workers.some((id) => this.#inboxOf(id)?.ended)) throw new GroupEnded();
  }

  /** Call when an inbox has changed. */
  notify(): void {
    this.#wake?.();
  }

  end(): void {
    if (this.#over) return;
    this.#over = true;
    for (const id of this.workers) this.#sender.send(id, messageOf({ group: this.id, ended: true }));
    this.notify();
  }

  /** Parcels leave only while the event loop turns, and a step would keep the others waiting for them. */
  async #sent(): Promise<void> {
    const untilMs = performance.now() + SEND_PATIENCE_MS;
    for (let turn = 0; this.#sender.queuedBytes > 0 && performance.now() < untilMs; turn++)
      await (turn < 4 ? yieldToLinks() : sleep(1));
  }

  #inboxOf(worker: string): Inbox | undefined {
    const inbox = this.#inboxes.get(worker);
    return inbox?.group === this.id ? inbox : undefined;
  }
}
