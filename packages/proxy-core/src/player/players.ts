import { createHash, randomBytes } from 'node:crypto';
import { ClaimKeeper, type ClaimTerms, type GrantedClaim, ignoreOutage, type Registry } from '@kiwano/registry/pure';
import { invariant, type Settings } from '@kiwano/runtime/pure';
import type { Arrival } from '../admission/join.ts';
import type { ProxyFeature } from '../feature.ts';
import type { Session } from '../session/session.ts';
import type { LeaveReason } from '../session/session-table.ts';
import type { Sessions } from '../session/sessions.ts';
import { FanOutLimits } from './fan-out-limits.ts';
import type { Player } from './player.ts';
import { noteOf } from './resume-note.ts';

/** Under a speed limit, a resume is held against the position at the last refresh, so that must be recent. */
const SPEED_LIMIT_REFRESH_MS = 2000;

interface Parts {
  proxy: string;
  settings: Settings;
  registry: Registry;
  sessions: Sessions;
  features: readonly ProxyFeature[];
}

export interface IdTerms extends Pick<ClaimTerms, 'mayTake' | 'freshNote'> {
  /** As the client shows it. */
  resume: string | undefined;
  /** Whether that resume is to be used again even if it has lapsed. */
  keepResume?: boolean;
}

export interface ClaimedId extends GrantedClaim {
  /** It stays the same through resumes, so a client that missed its welcome can simply try again. */
  resume: string;
  resumed: boolean;
}

/** Whoever can read the registry must not be able to resume. */
const digest = (resume: string): string => createHash('sha256').update(resume).digest('base64url');

export const newAvatarId = (): string => randomBytes(9).toString('base64url');

/** The avatars of this proxy by id, and their claims in the registry. */
export class Players {
  readonly claims: ClaimKeeper;
  readonly fanOutLimits: FanOutLimits;
  readonly #parts: Parts;
  readonly #byId = new Map<string, Player>();

  constructor(parts: Parts) {
    const { proxy, settings, registry, sessions, features } = parts;
    this.#parts = parts;
    this.fanOutLimits = new FanOutLimits(settings, registry.clock);
    this.claims = new ClaimKeeper(registry, {
      proxy,
      refreshMs: settings.maxSpeed === undefined ? undefined : SPEED_LIMIT_REFRESH_MS,
      noteOf: (id) => {
        const player = this.find(id);
        return player && JSON.stringify(noteOf(player));
      },
      onLost: ({ id, connection }) => {
        const session = this.find(id)?.session;
        if (session?.connection === connection) sessions.replace(session);
        for (const feature of features) feature.claimLost?.(id);
      },
    });
  }

  all(): Iterable<Player> {
    return this.#byId.values();
  }

  find(id: string): Player | undefined {
    return this.#byId.get(id);
  }

  /** Absent once the session has been released. */
  of(session: Session): Player | undefined {
    const player = this.find(session.id);
    return player?.session === session ? player : undefined;
  }

  /** Claims an id across the fleet. */
  async claim(id: string, { resume, keepResume, ...terms }: IdTerms): Promise<ClaimedId | 'taken' | 'unreachable'> {
    const fresh = (keepResume && resume) || randomBytes(16).toString('base64url');
    const shownResume = resume ? digest(resume) : undefined;
    const claim = await this.claims
      .claim(id, { ...terms, shownResume, freshResume: digest(fresh) })
      .catch(ignoreOutage);
    if (!claim || claim.taken) return claim ? 'taken' : 'unreachable';
    const resumed = claim.previous?.resumed ?? false;
    return { ...claim, resumed, resume: resumed ? (resume as string) : fresh };
  }

  add(player: Player, arrival: Arrival): void {
    invariant(!this.#byId.has(player.id), 'an id has one player on a proxy');
    this.#byId.set(player.id, player);
    for (const feature of this.#parts.features) feature.joined?.(player, arrival);
  }

  /** The player's connection is over. Unless that is `final`, its avatar stays for the grace period. */
  disconnect(player: Player, final: boolean): void {
    const { sessions, features } = this.#parts;
    for (const feature of features) feature.disconnected?.(player);
    if (final) sessions.leave(player.session);
    else sessions.detach(player.session);
  }

  /** Frees the id and ends its resume, unless a newer connection has it. */
  release(session: Session, reason: LeaveReason): void {
    const player = this.of(session) as Player;
    this.#byId.delete(player.id);
    this.fanOutLimits.leave(player.id);
    for (const feature of this.#parts.features) feature.left?.(player, reason);
    this.claims.release(player.id, session.connection);
  }
}
