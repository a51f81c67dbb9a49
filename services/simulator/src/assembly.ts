import { randomUUID } from 'node:crypto';
import { type FleetSecurity, Links, SIMULATOR_SERVICE } from '@kiwano/rpc';
import { Parcel } from '@kiwano/rpc/messages';
import type { Logger } from '@kiwano/runtime';
import { type Inbox, Meeting, parcelOf } from './meeting.ts';

const CONVENE_MS = 100;

/** A plan names a worker in one byte, and each round costs the square of their number. */
const MAX_WORKERS = 64;

export interface Agenda {
  /** Whether it knows of all the workers that it should, and wants to work. */
  ready(): boolean;
  /** Never rejects. */
  hold(meeting: Meeting): Promise<void>;
  /** Why the run has stopped, if it has. */
  failure(): string | undefined;
  failed(message: string): void;
}

/** Gathers the workers that reach each other. The oldest calls a meeting whenever there is none. */
export class Assembly {
  readonly links: Links<Parcel, Parcel>;
  readonly #self: string;
  readonly #agenda: Agenda;
  /** Those that it reaches, and whom each of them reaches. */
  readonly #linked = new Map<string, string[]>();
  readonly #inboxes = new Map<string, Inbox>();
  readonly #timer = setInterval(() => this.#convene(), CONVENE_MS);
  #meeting: Meeting | undefined;
  #held = Promise.resolve();

  constructor(self: string, security: FleetSecurity, log: Logger, agenda: Agenda) {
    this.#self = self;
    this.#agenda = agenda;
    this.links = new Links({
      self,
      security,
      method: SIMULATOR_SERVICE.workerLink,
      incoming: Parcel,
      outgoing: Parcel,
      up: (id) => {
        this.#linked.set(id, []);
        this.#tellLinks();
        const failure = agenda.failure();
        if (failure) this.links.send(id, parcelOf({ failure }));
      },
      packet: (id, parcel) => this.#receive(id, parcel),
      down: (id, reason) => {
        log.info({ worker: id, reason }, 'link to a worker is down');
        this.#linked.delete(id);
        this.#inboxes.delete(id);
        this.#tellLinks();
        if (this.#meeting?.workers.includes(id)) this.#meeting.adjourn();
      },
      unreachable: (worker, address, reason) => log.info({ worker, address, reason }, 'cannot reach a worker'),
    });
  }

  get meeting(): Meeting | undefined {
    return this.#meeting;
  }

  /** Whether a meeting held now would have other workers. The one who called it decides, unless an older has come. */
  isOutdated({ workers }: Meeting): boolean {
    return workers[0] === this.#self ? String(workers) !== String(this.#company) : workers[0] !== this.#present[0];
  }

  tellFailure(failure: string): void {
    for (const id of this.#linked.keys()) this.links.send(id, parcelOf({ failure }));
    this.#meeting?.adjourn();
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#meeting?.adjourn();
    this.links.stop();
  }

  /** Oldest first, as ids begin with the time. */
  get #present(): string[] {
    return [this.#self, ...this.#linked.keys()].sort();
  }

  /** Those present that all reach each other. Of two that do not, the younger is left out. */
  get #company(): string[] {
    const reaches = (from: string, to: string): boolean =>
      from === this.#self || to === this.#self || (this.#linked.get(from) ?? []).includes(to);
    const company: string[] = [];
    for (const id of this.#present)
      if (company.every((other) => reaches(id, other) && reaches(other, id))) company.push(id);
    return company.slice(0, MAX_WORKERS);
  }

  #tellLinks(): void {
    const parcel = parcelOf({ linked: this.#present });
    for (const id of this.#linked.keys()) this.links.send(id, parcel);
  }

  #convene(): void {
    const workers = this.#company;
    if (this.#meeting || workers[0] !== this.#self || !this.#agenda.ready()) return;
    const meeting = randomUUID();
    for (const id of workers) this.links.send(id, parcelOf({ meeting, workers }));
    this.#attend(meeting, workers);
  }

  #receive(from: string, parcel: Parcel): void {
    const { meeting, workers, adjourned, failure, linked } = parcel;
    if (failure) this.#agenda.failed(failure);
    else if (linked.length > 0) this.#linked.set(from, linked);
    else if (workers.length > 0) {
      const present = this.#present;
      if (this.#agenda.ready() && from === present[0] && workers.every((id) => present.includes(id)))
        this.#attend(meeting, workers);
      else this.links.send(from, parcelOf({ meeting, adjourned: true }));
    } else {
      const known = this.#inboxes.get(from);
      const inbox = known?.meeting === meeting ? known : { meeting, parcels: [], adjourned };
      this.#inboxes.set(from, inbox);
      if (adjourned) inbox.adjourned = true;
      else inbox.parcels.push(parcel);
      // One that has gone on to another meeting will say no more in this one.
      if (known !== inbox && known?.meeting === this.#meeting?.id) this.#meeting?.adjourn();
      this.#meeting?.notify();
    }
  }

  #attend(id: string, workers: string[]): void {
    this.#meeting?.adjourn();
    const meeting = new Meeting(id, workers, this.#self, this.#inboxes, this.links);
    this.#meeting = meeting;
    this.#held = this.#held.then(async () => {
      await this.#agenda.hold(meeting);
      meeting.adjourn();
      if (this.#meeting === meeting) this.#meeting = undefined;
    });
  }
}
