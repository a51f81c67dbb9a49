import { partOf } from '@kiwano/registry/pure';
import { type Change, CLUSTER_STREAMS, type EventStore } from '../store/event-store.ts';
import { ChangeQueue, type Listener, type Outcome, type QueueParts } from './change-queue.ts';
import type { EventCounts } from './event-counts.ts';

export const MAX_QUEUED_CHANGES = 100_000;
const MAX_QUEUED_CHARACTERS = 33_554_432;

/** A proxy's changes, in a queue for each stream, so that a node that is away holds up only its own. They share limits. */
export class ChangeQueues {
  readonly #queues: ChangeQueue[];
  readonly #counts: EventCounts;

  constructor(parts: QueueParts, store: EventStore, counts: EventCounts, listener: Listener) {
    this.#counts = counts;
    this.#queues = Array.from(
      { length: parts.settings.redisCluster ? CLUSTER_STREAMS : 1 },
      (_, stream) => new ChangeQueue(parts, store, stream, counts, listener),
    );
  }

  /** Callers must then add only the ends of visits, of which there are no more than avatars. */
  get full(): boolean {
    const characters = this.#queues.reduce((sum, queue) => sum + queue.characters, 0);
    return this.#counts.queued >= MAX_QUEUED_CHANGES || characters >= MAX_QUEUED_CHARACTERS;
  }

  /** Whether what can wait should wait. */
  get behind(): boolean {
    return this.#queues.every(({ failing }) => failing) || this.#counts.queued >= MAX_QUEUED_CHANGES / 10;
  }

  failsFor(avatar: string): boolean {
    return this.#queueOf(JSON.stringify(avatar)).failing;
  }

  add(change: Change): void {
    this.#queueOf(change.id).add(change);
  }

  /** Adds a change, and resolves after the first attempt to write it. */
  write(change: Change): Promise<Outcome> {
    return this.#queueOf(change.id).write(change);
  }

  /** Makes one last attempt. */
  async stop(): Promise<void> {
    await Promise.all(this.#queues.map((queue) => queue.stop()));
  }

  #queueOf(quotedId: string): ChangeQueue {
    return this.#queues[partOf(quotedId, this.#queues.length)];
  }
}
