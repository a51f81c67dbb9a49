import { randomUUID } from 'node:crypto';
import { MAX_TILE_OBJECTS, type ObjectRelay } from '@kiwano/objects';
import { type ObjectMessage, type Refusal, toSteps } from '@kiwano/protocol';
import { keyOfWrite } from '@kiwano/registry';
import type { Session } from '@kiwano/relay';
import { type ObjectWrite, Verdict, type WriteOutcome } from '@kiwano/rpc/messages';
import { gaugeFrom, type RoleContext, type Settings } from '@kiwano/runtime';
import { Counter, Histogram } from 'prom-client';
import { packState } from './admission.ts';
import type { Allowance } from './allowance.ts';
import type { Asker } from './asker.ts';
import type { FanOutLimit } from './fan-out-limit.ts';

/** Unanswered writes of an avatar, and of a gateway in its own name. */
const MAX_UNANSWERED = { avatar: 128, trusted: 4096 };

const VERDICT_NAMES = Object.keys(Verdict);

const TOO_MANY: Refusal = { code: 'rate_limited', message: 'too many writes are unanswered', retryAfterMs: 100 };
const NOT_TRUSTED: Refusal = { code: 'forbidden', message: 'only a trusted caller may set readOnly' };

function refusalOf({ verdict, version }: WriteOutcome, settings: Settings): Refusal | undefined {
  switch (verdict) {
    case Verdict.written:
      return undefined;
    case Verdict.conflict: {
      const message = version === 0 ? 'there is no such object' : 'the object exists, and has another version';
      return { code: 'conflict', message, version };
    }
    case Verdict.outOfReach:
      return { code: 'forbidden', message: `an object must be, and stay, within ${settings.objectRange} of you` };
    case Verdict.readOnly:
      return { code: 'forbidden', message: 'the object is read-only' };
    case Verdict.tooManyOwned: {
      const message = `an avatar may have created ${settings.maxObjectsPerAvatar} of the objects that exist`;
      return { code: 'limit_reached', message };
    }
    case Verdict.worldFull:
      return { code: 'limit_reached', message: `avatars create no objects while the world has ${settings.maxObjects}` };
    case Verdict.tileFull:
      return { code: 'limit_reached', message: `this part of the world holds ${MAX_TILE_OBJECTS} objects` };
    default: {
      const message = 'the store did not answer, and may or may not have the write: send it again';
      return { code: 'unavailable', message, retryAfterMs: 500 };
    }
  }
}

/** Takes clients' writes to the object relay, and their outcomes back. */
export class ObjectDesk {
  readonly #settings: Settings;
  readonly #relay: ObjectRelay<Session>;
  readonly #unanswered = new WeakMap<object, number>();
  readonly #outcomes: Counter;
  readonly #seconds: Histogram;

  constructor({ settings, metrics }: RoleContext, relay: ObjectRelay<Session>) {
    this.#settings = settings;
    this.#relay = relay;
    gaugeFrom(metrics, 'kiwano_proxy_objects', 'Objects in the tiles around its avatars', () => relay.counts.copies);
    gaugeFrom(metrics, 'kiwano_proxy_object_tiles', 'Tiles that it follows', () => relay.counts.tiles);
    const registers = [metrics];
    const counted = { name: 'kiwano_proxy_object_writes_total', help: 'Writes of objects', labelNames: ['outcome'] };
    this.#outcomes = new Counter({ ...counted, registers });
    for (const outcome of VERDICT_NAMES) if (outcome !== 'stale') this.#outcomes.inc({ outcome }, 0);
    const timed = { name: 'kiwano_proxy_object_write_seconds', help: 'From a write to its answer' };
    this.#seconds = new Histogram({ ...timed, buckets: [0.025, 0.05, 0.1, 0.2, 0.5, 1, 2.5, 5], registers });
  }

  /** Passes a write on, or says why not. An asker without a session is trusted. */
  write(message: ObjectMessage, asker: Asker, allowance?: Allowance, fanOut?: FanOutLimit): Refusal | undefined {
    const { session, identity } = asker;
    const unanswered = this.#unanswered.get(identity) ?? 0;
    if (unanswered >= MAX_UNANSWERED[session ? 'avatar' : 'trusted']) return TOO_MANY;
    if (session && message.type === 'object.put' && message.readOnly !== undefined) return NOT_TRUSTED;
    const write = this.#describe(message, session);
    const bytes = this.#stateBytesOf(write);
    const refusal = fanOut?.refusal(performance.now()) ?? allowance?.spend(bytes);
    if (refusal) return refusal;
    fanOut?.charge(bytes, this.#relay.countViewers(write, session), performance.now());

    this.#unanswered.set(identity, unanswered + 1);
    const stopTimer = this.#seconds.startTimer();
    const answer = (outcome: WriteOutcome): void => {
      stopTimer();
      this.#unanswered.set(identity, (this.#unanswered.get(identity) as number) - 1);
      this.#outcomes.inc({ outcome: VERDICT_NAMES[outcome.verdict] });
      const refused = refusalOf(outcome, this.#settings);
      if (refused) asker.refuse(refused, message.ref);
      else asker.acknowledge(message.ref, { version: outcome.version });
    };
    this.#relay.write(write, answer, performance.now());
    return undefined;
  }

  /** A state that is kept goes to every viewer again, so it costs the same as one that is sent. */
  #stateBytesOf({ id, content }: ObjectWrite): number {
    if (!content) return 0;
    return content.state?.length ?? Math.min(this.#relay.stateBytesOf(id), this.#settings.maxStateBytes);
  }

  #describe(message: ObjectMessage, session: Session | undefined): ObjectWrite {
    const { objectRange, maxObjectsPerAvatar: maxObjects, maxObjects: maxWorldObjects } = this.#settings;
    const { id, version } = message;
    const reach = toSteps(objectRange);
    const writer = session && { id: session.id, x: session.x, y: session.y, reach, maxObjects, maxWorldObjects };
    const content = message.type === 'object.put' ? this.#contentOf(message) : undefined;
    const facts = { id, version, content, writer };
    return { ...facts, key: message.key === undefined ? randomUUID() : keyOfWrite(message.key, facts) };
  }

  #contentOf(put: Extract<ObjectMessage, { type: 'object.put' }>): ObjectWrite['content'] {
    const [x, y] = [toSteps(put.x), toSteps(put.y)];
    const ttlMs = put.ttlMs === null ? 0 : put.ttlMs;
    const state = put.state === undefined ? undefined : packState(put.state);
    return { x, y, state, spot: this.#relay.tiling.spotOf(x, y), readOnly: put.readOnly, ttlMs };
  }
}
