import { createHash, randomBytes } from 'node:crypto';
import type { Ref, Refusal } from '@kiwano/protocol';
import type { Requester } from '@kiwano/proxy-core';
import type { Clock } from '@kiwano/runtime/pure';
import type { DutyAnswer, DutyRequest } from '../messages.pb.ts';
import type { Person } from './members.ts';
import type { Replicas } from './replicas.ts';

/** Time to notice a silent replica, and to ask another. */
const GIVE_UP_MS = 6000;

/** For all avatars of a proxy together. */
const MAX_UNANSWERED = 8192;

const REFUSALS: Record<string, Refusal> = {
  no_arbiter: { code: 'no_arbiter', message: 'nobody in reach has free capacity', retryAfterMs: 1000 },
  limit_reached: { code: 'limit_reached', message: 'you, or another party, are in too many duties: release some' },
  traveled: { code: 'forbidden', message: 'you have left the space in which you asked' },
  unavailable: { code: 'unavailable', message: 'the arbiter service did not answer', retryAfterMs: 1000 },
};
const NO_SERVICE: Refusal = { code: 'no_arbiter', message: 'no kiwano arbiter is running in this world' };

/** One `arbiter.request` of a client. */
interface Try {
  asker: Requester;
  ref: Ref | undefined;
  key: string | undefined;
}

type Facts = Omit<DutyRequest, 'duty' | 'refusal'>;

interface Pending {
  request: DutyRequest;
  /** More than one if a client sends its key again meanwhile. */
  tries: Try[];
  untilMs: number;
  replica?: string;
  /** The requester, until its view has shown all the parties. */
  viewer?: Person;
  /** The party that its view did not show. */
  stranger?: string;
}

/** Any proxy gives one key the same id. A key that is used for another request, or by another avatar, gets another. */
function dutyIdOf({ parties, policy }: Facts, key: string | undefined): string {
  if (key === undefined) return randomBytes(12).toString('base64url');
  const hash = createHash('sha256').update(JSON.stringify([key, parties, policy]));
  return hash.digest('base64url').slice(0, 16);
}

function refusalOf(code: string, { stranger }: Pending): Refusal {
  if (code !== 'not_neighbor') return REFUSALS[code] ?? REFUSALS.unavailable;
  if (stranger !== undefined) return { code, message: `${JSON.stringify(stranger)} is not in your view` };
  return { code, message: 'a party is out of sight of you, or of another party' };
}

/** Requests for an arbiter, until they are answered. The proxy names the duty, so a second try makes no second one. */
export class DutyRequests {
  readonly #clock: Clock;
  readonly #replicas: Replicas;
  readonly #byDuty = new Map<string, Pending>();
  #unanswered = 0;

  constructor(clock: Clock, replicas: Replicas) {
    this.#clock = clock;
    this.#replicas = replicas;
  }

  /** With a `viewer`, the other parties must be in its view. */
  add(facts: Facts, attempt: Try, viewer?: Person): Refusal | undefined {
    if (this.#replicas.sites.size === 0) return NO_SERVICE;
    if (this.#unanswered === MAX_UNANSWERED) return REFUSALS.unavailable;
    this.#unanswered++;
    const request = { ...facts, duty: dutyIdOf(facts, attempt.key), refusal: '' };
    const earlier = this.#byDuty.get(request.duty);
    const pending = earlier ?? { request, tries: [], viewer, untilMs: this.#clock.nowMs() + GIVE_UP_MS };
    pending.tries.push(attempt);
    this.#byDuty.set(request.duty, pending);
    // After a resume, only the new connection has a view.
    if (pending.viewer) pending.viewer = viewer;
    if (pending.replica === undefined) this.#send(pending);
    return undefined;
  }

  answer({ duty, arbiter, code }: DutyAnswer): void {
    const pending = this.#byDuty.get(duty);
    if (!pending) return;
    this.#byDuty.delete(duty);
    this.#unanswered -= pending.tries.length;
    for (const { asker, ref } of pending.tries) {
      if (code) asker.refuse(refusalOf(code, pending), ref);
      else asker.acknowledge(ref, { duty, arbiter });
    }
  }

  isAsking(requester: string): boolean {
    for (const { request } of this.#byDuty.values()) if (request.parties[0] === requester) return true;
    return false;
  }

  /** A duty that is given all the same ends as soon as this proxy hears of it. */
  cancelAfterTravel(requester: string): void {
    for (const [duty, { request }] of this.#byDuty)
      if (request.parties[0] === requester) this.answer({ duty, arbiter: '', code: 'traveled' });
  }

  /** Sends again what a lost replica had, and gives up on what is overdue. */
  tend(lost?: string): void {
    for (const [duty, pending] of this.#byDuty) {
      if (this.#clock.nowMs() >= pending.untilMs) this.answer({ duty, arbiter: '', code: 'unavailable' });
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
    for (const pending of this.#byDuty.values()) {
      if (pending.viewer?.id !== viewer) continue;
      pending.viewer = undefined;
      pending.stranger = pending.request.parties.find((id) => id !== viewer && !view.includes(id));
      const { request, tries } = pending;
      if (pending.stranger !== undefined) request.refusal = 'not_neighbor';
      // With a key, only the ledger knows whether an earlier try got the duty before the parties walked apart.
      if (!request.refusal || tries[0].key !== undefined) this.#send(pending);
      else this.answer({ duty: request.duty, arbiter: '', code: request.refusal });
    }
  }
}
