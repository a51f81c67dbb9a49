import { randomBytes } from 'node:crypto';
import type { Ref, Refusal } from '@kiwano/protocol';
import type { DutyAnswer, DutyRequest } from '@kiwano/rpc/messages';
import type { Person } from './members.ts';
import type { Replicas } from './replicas.ts';

/** Time to notice a silent replica, and to ask another. */
const GIVE_UP_MS = 6000;

/** For all avatars of a proxy together. */
const MAX_UNANSWERED = 8192;

const REFUSALS: Record<string, Refusal> = {
  no_arbiter: { code: 'no_arbiter', message: 'nobody in reach has free capacity', retryAfterMs: 1000 },
  limit_reached: { code: 'limit_reached', message: 'you, or another party, are in too many duties: release some' },
  unavailable: { code: 'unavailable', message: 'the arbiter service did not answer', retryAfterMs: 1000 },
};
const NO_SERVICE: Refusal = { code: 'no_arbiter', message: 'no kiwano arbiter is running in this world' };

export interface Answerable {
  acknowledge(ref: Ref | undefined, result?: { duty: string; arbiter: string }): void;
  refuse(refusal: Refusal, ref: Ref | undefined): void;
}

interface Pending {
  request: DutyRequest;
  asker: Answerable;
  ref: Ref | undefined;
  untilMs: number;
  replica?: string;
  /** The requester, until its view has shown all the parties. */
  viewer?: Person;
}

/** Requests for an arbiter, until they are answered. The proxy names the duty, so a second try makes no second one. */
export class Requests {
  readonly #replicas: Replicas;
  readonly #byDuty = new Map<string, Pending>();

  constructor(replicas: Replicas) {
    this.#replicas = replicas;
  }

  /** With a `viewer`, the other parties must be in its view. */
  add(facts: Omit<DutyRequest, 'duty'>, asker: Answerable, ref: Ref | undefined, viewer?: Person): Refusal | undefined {
    if (this.#replicas.sites.size === 0) return NO_SERVICE;
    if (this.#byDuty.size === MAX_UNANSWERED) return REFUSALS.unavailable;
    const request = { ...facts, duty: randomBytes(12).toString('base64url') };
    const pending = { request, asker, ref, viewer, untilMs: performance.now() + GIVE_UP_MS };
    this.#byDuty.set(request.duty, pending);
    this.#send(pending);
    return undefined;
  }

  answer({ duty, arbiter, code }: DutyAnswer): void {
    const pending = this.#byDuty.get(duty);
    this.#byDuty.delete(duty);
    if (code) pending?.asker.refuse(REFUSALS[code] ?? REFUSALS.unavailable, pending.ref);
    else pending?.asker.acknowledge(pending.ref, { duty, arbiter });
  }

  /** Sends again what a lost replica had, and gives up on what is overdue. */
  tend(lost?: string): void {
    for (const [duty, pending] of this.#byDuty) {
      if (performance.now() >= pending.untilMs) this.answer({ duty, arbiter: '', code: 'unavailable' });
      else if (pending.replica === undefined || pending.replica === lost) this.#send(pending);
    }
  }

  #send(pending: Pending): void {
    const { viewer, request } = pending;
    if (viewer) viewer.askView((ids) => this.#vet(viewer.id, ids));
    else {
      pending.replica = this.#replicas.at(request);
      this.#replicas.outbox(pending.replica).requests.push(request);
    }
  }

  #vet(viewer: string, view: string[]): void {
    for (const [duty, pending] of this.#byDuty) {
      if (pending.viewer?.id !== viewer) continue;
      pending.viewer = undefined;
      const stranger = pending.request.parties.find((id) => id !== viewer && !view.includes(id));
      if (stranger === undefined) this.#send(pending);
      else {
        const message = `${JSON.stringify(stranger)} is not in your view`;
        this.#byDuty.delete(duty);
        pending.asker.refuse({ code: 'not_neighbor', message }, pending.ref);
      }
    }
  }
}
