import { randomUUID } from 'node:crypto';
import { mayName } from '@kiwano/auth/claims';
import { DEFAULT_SPACE, type ObjectMessage, type Refusal, toSteps } from '@kiwano/protocol';
import { NOT_YOUR_SPACE, Player, type ProxyContext, packState, type Requester, type Session } from '@kiwano/proxy-core';
import { type Clock, type Settings, zeroCounts } from '@kiwano/runtime/pure';
import { type ObjectWrite, Verdict, type WriteOutcome } from '../messages.pb.ts';
import { MAX_TILE_OBJECTS } from '../store/exchange.ts';
import { keyOfWrite } from '../store/object-store.ts';
import type { ObjectViews } from './object-views.ts';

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

/** Takes clients' writes to the coordinators, and their outcomes back. */
export class WriteRequests {
  readonly #settings: Settings;
  readonly #clock: Clock;
  readonly #views: ObjectViews<Session>;
  readonly #unanswered = new WeakMap<Requester, number>();
  readonly #outcomes = zeroCounts(VERDICT_NAMES.filter((name) => name !== 'stale'));
  readonly #observe: (seconds: number) => void;

  constructor(
    { settings, clock, meter }: Pick<ProxyContext, 'settings' | 'clock' | 'meter'>,
    views: ObjectViews<Session>,
  ) {
    this.#settings = settings;
    this.#clock = clock;
    this.#views = views;
    meter.gauge('kiwano_proxy_objects', 'Objects in the tiles around its avatars', () => views.counts.copies);
    meter.gauge('kiwano_proxy_object_tiles', 'Tiles that it follows', () => views.counts.tiles);
    meter.counter('kiwano_proxy_object_writes_total', 'Writes of objects', () => this.#outcomes, 'outcome');
    this.#observe = meter.histogram(
      'kiwano_proxy_object_write_seconds',
      'From a write to its answer',
      [0.025, 0.05, 0.1, 0.2, 0.5, 1, 2.5, 5],
    );
  }

  hasUnanswered(requester: Requester): boolean {
    return !!this.#unanswered.get(requester);
  }

  /** Passes a write on, or says why not. A requester that is no player is trusted. */
  write(message: ObjectMessage, requester: Requester): Refusal | undefined {
    const player = requester instanceof Player ? requester : undefined;
    const unanswered = this.#unanswered.get(requester) ?? 0;
    if (unanswered >= MAX_UNANSWERED[player ? 'avatar' : 'trusted']) return TOO_MANY;
    if (player && message.type === 'object.put' && message.readOnly !== undefined) return NOT_TRUSTED;
    const space = message.space ?? player?.space ?? DEFAULT_SPACE;
    if (player && space !== player.space && !mayName(player.pass, space)) return NOT_YOUR_SPACE;

    const startMs = this.#clock.nowMs();
    const write = this.#describe(message, space === DEFAULT_SPACE ? undefined : space, player?.session);
    const bytes = this.#stateBytesOf(write);
    const refusal = player?.fanOut?.refusal(startMs) ?? player?.limiter.spend(bytes);
    if (refusal) return refusal;
    player?.fanOut?.charge(bytes, this.#views.countViewers(write, player.session), startMs);

    this.#unanswered.set(requester, unanswered + 1);
    const answer = (outcome: WriteOutcome): void => {
      this.#observe((this.#clock.nowMs() - startMs) / 1000);
      this.#unanswered.set(requester, (this.#unanswered.get(requester) as number) - 1);
      this.#outcomes[VERDICT_NAMES[outcome.verdict]]++;
      const refused = refusalOf(outcome, this.#settings);
      if (refused) requester.refuse(refused, message.ref);
      else requester.acknowledge(message.ref, { version: outcome.version });
    };
    this.#views.write(write, answer, startMs);
    return undefined;
  }

  /** A state that is kept goes to every viewer again, so it costs the same as one that is sent. */
  #stateBytesOf(write: ObjectWrite): number {
    const { content } = write;
    if (!content) return 0;
    return content.state?.length ?? Math.min(this.#views.stateBytesOf(write), this.#settings.maxStateBytes);
  }

  #describe(message: ObjectMessage, space: string | undefined, session: Session | undefined): ObjectWrite {
    const { objectRange, maxObjectsPerAvatar: maxObjects, maxObjects: maxWorldObjects } = this.#settings;
    const { id, version } = message;
    const reach = toSteps(objectRange);
    const writer = session && { id: session.id, x: session.x, y: session.y, reach, maxObjects, maxWorldObjects };
    const content = message.type === 'object.put' ? this.#contentOf(message, space) : undefined;
    const facts = { id, space, version, content, writer };
    return { ...facts, key: message.key === undefined ? randomUUID() : keyOfWrite(message.key, facts) };
  }

  #contentOf(put: Extract<ObjectMessage, { type: 'object.put' }>, space: string | undefined): ObjectWrite['content'] {
    const [x, y] = [toSteps(put.x), toSteps(put.y)];
    const ttlMs = put.ttlMs === null ? 0 : put.ttlMs;
    const state = put.state === undefined ? undefined : packState(put.state);
    return { x, y, state, spot: this.#views.tiling.spotOf(x, y, space), readOnly: put.readOnly, ttlMs };
  }
}
