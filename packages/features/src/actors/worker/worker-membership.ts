import { randomUUID } from 'node:crypto';
import { type FleetSecurity, Links } from '@kiwano/rpc';
import type { Log } from '@kiwano/runtime/pure';
import { WorkerMessage } from '../messages.pb.ts';
import { WORKER_LINK } from '../methods.ts';
import { type Inbox, messageOf, WorkerGroup } from './worker-group.ts';

const FORM_GROUP_MS = 100;

/** A plan names a worker in one byte, and each round costs the square of their number. */
const MAX_WORKERS = 64;

export interface GroupEvents {
  /** Whether it knows of all the workers that it should, and wants to work. */
  ready(): boolean;
  /** Never rejects. */
  hold(group: WorkerGroup): Promise<void>;
  /** Why the run has stopped, if it has. */
  failure(): string | undefined;
  failed(message: string): void;
}

/** Gathers the workers that reach each other. The oldest forms a group whenever there is none. */
export class WorkerMembership {
  readonly links: Links<WorkerMessage, WorkerMessage>;
  readonly #self: string;
  readonly #events: GroupEvents;
  /** Those that it reaches, and whom each of them reaches. */
  readonly #linked = new Map<string, string[]>();
  readonly #inboxes = new Map<string, Inbox>();
  readonly #timer = setInterval(() => this.#formGroup(), FORM_GROUP_MS);
  #group: WorkerGroup | undefined;
  #held = Promise.resolve();

  constructor(self: string, security: FleetSecurity, log: Log, events: GroupEvents) {
    this.#self = self;
    this.#events = events;
    this.links = new Links({
      self,
      security,
      name: WORKER_LINK.name,
      incoming: WorkerMessage,
      outgoing: WorkerMessage,
      up: (id) => {
        this.#linked.set(id, []);
        this.#tellLinks();
        const failure = events.failure();
        if (failure) this.links.send(id, messageOf({ failure }));
      },
      packet: (id, message) => this.#receive(id, message),
      down: (id, reason) => {
        log.info({ worker: id, reason }, 'link to a worker is down');
        this.#linked.delete(id);
        this.#inboxes.delete(id);
        this.#tellLinks();
        if (this.#group?.workers.includes(id)) this.#group.end();
      },
      unreachable: (worker, address, reason) => log.info({ worker, address, reason }, 'cannot reach a worker'),
    });
  }

  get group(): WorkerGroup | undefined {
    return this.#group;
  }

  /** Whether a group formed now would have other workers. The one who formed it decides, unless an older has come. */
  isOutdated({ workers }: WorkerGroup): boolean {
    return workers[0] === this.#self
      ? String(workers) !== String(this.#reachingEachOther)
      : workers[0] !== this.#present[0];
  }

  tellFailure(failure: string): void {
    for (const id of this.#linked.keys()) this.links.send(id, messageOf({ failure }));
    this.#group?.end();
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#group?.end();
    this.links.stop();
  }

  /** Oldest first, as ids begin with the time. */
  get #present(): string[] {
    return [this.#self, ...this.#linked.keys()].sort();
  }

  /** Those present that all reach each other. Of two that do not, the younger is left out. */
  get #reachingEachOther(): string[] {
    const reaches = (from: string, to: string): boolean =>
      from === this.#self || to === this.#self || (this.#linked.get(from) ?? []).includes(to);
    const reachingEachOther: string[] = [];
    for (const id of this.#present)
      if (reachingEachOther.every((other) => reaches(id, other) && reaches(other, id))) reachingEachOther.push(id);
    return reachingEachOther.slice(0, MAX_WORKERS);
  }

  #tellLinks(): void {
    const message = messageOf({ linked: this.#present });
    for (const id of this.#linked.keys()) this.links.send(id, message);
  }

  #formGroup(): void {
    const workers = this.#reachingEachOther;
    if (this.#group || workers[0] !== this.#self || !this.#events.ready()) return;
    const group = randomUUID();
    for (const id of workers) this.links.send(id, messageOf({ group, workers }));
    this.#enterGroup(group, workers);
  }

  #receive(from: string, message: WorkerMessage): void {
    const { group, workers, ended, failure, linked } = message;
    if (failure) this.#events.failed(failure);
    else if (linked.length > 0) this.#linked.set(from, linked);
    else if (workers.length > 0) {
      const present = this.#present;
      if (this.#events.ready() && from === present[0] && workers.every((id) => present.includes(id)))
        this.#enterGroup(group, workers);
      else this.links.send(from, messageOf({ group, ended: true }));
    } else {
      const known = this.#inboxes.get(from);
      const inbox = known?.group === group ? known : { group, messages: [], ended };
      this.#inboxes.set(from, inbox);
      if (ended) inbox.ended = true;
      else inbox.messages.push(message);
      // One that has gone on to another group will say no more in this one.
      if (known !== inbox && known?.group === this.#group?.id) this.#group?.end();
      this.#group?.notify();
    }
  }

  #enterGroup(id: string, workers: string[]): void {
    this.#group?.end();
    const group = new WorkerGroup(id, workers, this.#self, this.#inboxes, this.links);
    this.#group = group;
    this.#held = this.#held.then(async () => {
      await this.#events.hold(group);
      group.end();
      if (this.#group === group) this.#group = undefined;
    });
  }
}
