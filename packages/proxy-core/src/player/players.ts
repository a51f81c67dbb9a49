import { createHash, randomBytes } from 'node:crypto';
import { CloseCode } from '@kiwano/protocol';
import { ClaimKeeper, type ClaimTerms, type GrantedClaim, ignoreOutage, type Registry } from '@kiwano/registry/pure';
import { invariant, type Settings } from '@kiwano/runtime/pure';
import type { Arrival, Entry } from '../admission/entry.ts';
import { overloaded, type Rejection } from '../admission/rejection.ts';
import type { ProxyFeature } from '../feature.ts';
import type { Session } from '../session/session.ts';
import type { LeaveReason } from '../session/session-table.ts';
import type { Sessions } from '../session/sessions.ts';
import { FanOutLimits } from './fan-out-limits.ts';
import type { Player } from './player.ts';
import { parseNote, type ResumeNote } from './resume-note.ts';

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

const NO_REGISTRY = overloaded('the registry is unreachable');

const rejectBanned = (reason: string | undefined): Rejection | undefined =>
  reason === undefined ? undefined : { close: CloseCode.banned, reason };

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
      noteOf: (id, connection) => {
        const player = this.find(id);
        if (player) player.hasUnsavedMove = false;
        // While a newer login waits to enter, the claim is already its own.
        return player?.session.connection === connection ? JSON.stringify(player.resumeNote()) : undefined;
      },
      onLost: ({ id, connection }) => {
        const player = this.find(id);
        // The host must keep the avatar for the proxy that takes it over, and will say when that has happened.
        if (player?.session.connection === connection && !player.departure?.note) sessions.replace(player.session);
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
  async claim(id: string, { resume, keepResume, ...terms }: IdTerms): Promise<ClaimedId | 'taken' | Rejection> {
    const fresh = (keepResume && resume) || randomBytes(16).toString('base64url');
    const shownResume = resume ? digest(resume) : undefined;
    const claim = await this.claims
      .claim(id, { ...terms, shownResume, freshResume: digest(fresh) })
      .catch(ignoreOutage);
    if (!claim) return NO_REGISTRY;
    if (claim.taken) return rejectBanned(claim.banned) ?? 'taken';
    const resumed = claim.previous?.resumed ?? false;
    return { ...claim, resumed, resume: resumed ? (resume as string) : fresh };
  }

  /** For work before the claim that a banned id must not cause. The claim checks again. */
  checkBan(id: string): Promise<Rejection | undefined> {
    return this.#parts.registry.banOf(id).then(rejectBanned, (error) => ignoreOutage(error) ?? NO_REGISTRY);
  }

  /** The note of an avatar on any proxy, for whoever has its resume. */
  peek(id: string, resume: string): Promise<ResumeNote | undefined | 'unreachable'> {
    return this.#parts.registry.noteOf(id, digest(resume)).then(
      (note) => (note === undefined ? note : parseNote(note)),
      (error) => ignoreOutage(error) ?? 'unreachable',
    );
  }

  /** Resolves when a resume on any proxy would go by the player as it is now, or to false if that is not sure. */
  async save(player: Player): Promise<boolean> {
    return (await this.claims.refreshNow(player.id)) && this.find(player.id) === player;
  }

  /** Where moves are checked, a resume is held against the position that was last saved, so that must be recent. */
  noteMove(player: Player): void {
    if (player.hasUnsavedMove || !(player.speedLimit || player.guarded)) return;
    player.hasUnsavedMove = true;
    this.claims.saveSoon(player.id);
  }

  emit(source: Player | Entry, name: string, data: unknown): void {
    for (const feature of this.#parts.features) feature.emitted?.(source, name, data);
  }

  /** Takes an avatar out of the world for good, and closes its connection. */
  remove({ session }: Player, why: 'kicked' | 'banned', reason: string): void {
    const outlet = session.delivery?.outlet;
    this.#parts.sessions.leave(session, why);
    outlet?.close(CloseCode[why], reason);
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
    if (!final && player.hasUnsavedMove) void this.save(player);
  }

  /** Frees the id and ends its resume, unless a newer connection has it. */
  release(session: Session, reason: LeaveReason): void {
    const player = this.of(session) as Player;
    this.#byId.delete(player.id);
    player.departure?.cancel();
    this.fanOutLimits.leave(player.id);
    for (const feature of this.#parts.features) feature.left?.(player, reason);
    this.claims.release(player.id, session.connection);
  }
}
