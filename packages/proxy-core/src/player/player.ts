import type { Pass } from '@kiwano/auth/claims';
import type { Pose } from '@kiwano/protocol';
import type { RateLimiter } from '../connection/rate-limiter.ts';
import type { ProxyCounts } from '../counts.ts';
import type { Session } from '../session/session.ts';
import type { Sessions } from '../session/sessions.ts';
import type { FanOutLimit } from './fan-out-limit.ts';
import { Requester } from './requester.ts';
import type { SpeedLimit } from './speed-limit.ts';

/** What admission has decided about an avatar. */
export interface Terms {
  session: Session;
  limiter: RateLimiter;
  pass: Pass | undefined;
  groups: readonly string[];
  speedLimit: SpeedLimit | undefined;
  fanOut: FanOutLimit | undefined;
}

/** The API key, and a gateway's token, may be any avatar. */
export const isTrusted = (pass: Pass | undefined): boolean => pass !== undefined && pass.id === undefined;

/** One avatar of this proxy, connected or in its grace period. */
export class Player extends Requester {
  readonly session: Session;
  readonly pass: Pass | undefined;
  readonly groups: readonly string[];
  readonly speedLimit: SpeedLimit | undefined;
  /** Absent if it is trusted. */
  readonly fanOut: FanOutLimit | undefined;
  /** The last teleport, until its client has confirmed it. */
  teleport: { pose: Pose; untilMs: number } | undefined;
  /** Set while a latency probe times its moves. */
  onMove: (() => void) | undefined;
  readonly #sessions: Sessions;

  constructor(sessions: Sessions, counts: ProxyCounts, terms: Terms) {
    super(counts, terms.limiter);
    this.#sessions = sessions;
    this.session = terms.session;
    this.pass = terms.pass;
    this.groups = terms.groups;
    this.speedLimit = terms.speedLimit;
    this.fanOut = terms.fanOut;
  }

  get id(): string {
    return this.session.id;
  }

  reply(record: Uint8Array): void {
    this.#sessions.reply(this.session, record);
  }
}
