import type { Pass, TokenChecker } from '@kiwano/auth/claims';
import { CloseCode, Field, type Point } from '@kiwano/protocol';
import { type Clock, delay, type Settings } from '@kiwano/runtime/pure';
import type { RateLimiter } from '../connection/rate-limiter.ts';
import type { ProxyCounts } from '../counts.ts';
import type { Outlet } from '../delivery/outlet.ts';
import type { ProxyFeature } from '../feature.ts';
import { isTrusted, Player } from '../player/player.ts';
import { type ClaimedId, newAvatarId, type Players } from '../player/players.ts';
import { noteOf, parseNote, type ResumeNote } from '../player/resume-note.ts';
import { SpeedLimit, type SpeedState } from '../player/speed-limit.ts';
import type { Teleports } from '../player/teleports.ts';
import type { Sessions } from '../session/sessions.ts';
import { type Admitted, type Join, overloaded, packState, type Rejection } from './join.ts';
import { JoinThrottle } from './join-throttle.ts';

const THROTTLED = 'more players are joining than --joins-per-second admits';

interface Parts {
  settings: Settings;
  clock: Clock;
  counts: ProxyCounts;
  tokens: TokenChecker;
  sessions: Sessions;
  players: Players;
  teleports: Teleports;
  features: readonly ProxyFeature[];
}

/** The connection on which an avatar joins. */
export interface Applicant {
  outlet: Outlet;
  limiter: RateLimiter;
}

function omittedFields({ z, heading, state }: Join): number {
  return (
    (z === undefined ? Field.z : 0) |
    (heading === undefined ? Field.heading : 0) |
    (state === undefined ? Field.state : 0)
  );
}

/** Decides who joins, and who resumes. Nothing reaches an applicant's outlet before the result. */
export class Admission {
  readonly #parts: Parts;
  readonly #throttle: JoinThrottle;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#throttle = new JoinThrottle(parts.settings.joinsPerSecond);
  }

  /** Checks a player's token, waits for its turn unless it resumes, and admits it. Undefined once it is not `wanted`. */
  async logIn(join: Join, applicant: Applicant, wanted: () => boolean): Promise<Admitted | Rejection | undefined> {
    const { tokens, clock } = this.#parts;
    const verdict = await tokens.check(join.token);
    if ('refused' in verdict) return { close: CloseCode.unauthorized, reason: verdict.refused };
    if ('unavailable' in verdict) return overloaded(verdict.unavailable);
    // A client that gave up may have come back elsewhere, and must not be replaced by its own old attempt.
    if (!wanted()) return undefined;

    if (join.resume) {
      // A resume that has lapsed, or is made up, takes its turn like any newcomer.
      const decision = await this.admit({ ...join, resumeOnly: true }, verdict.pass, applicant);
      if (!('close' in decision && decision.close === CloseCode.replaced)) return decision;
    }

    const turn = this.#throttle.take(clock.nowMs());
    if ('retryAfterMs' in turn)
      return { refusal: { code: 'overloaded', message: THROTTLED, ...turn, throttled: true } };
    if (turn.waitMs > 0) await delay(clock, turn.waitMs);
    return wanted() ? this.admit(join, verdict.pass, applicant) : undefined;
  }

  /** Claims the id across the fleet, and puts the avatar in the world. */
  async admit(given: Join, pass: Pass | undefined, applicant: Applicant): Promise<Admitted | Rejection> {
    const { sessions, players, features } = this.#parts;
    const id = pass?.id ?? given.id ?? newAvatarId();
    if (given.id !== undefined && given.id !== id)
      return { close: CloseCode.unauthorized, reason: "the id is not the token's sub" };
    const join = { ...given, id };

    // A resume adds nobody, so it passes even when the world is full.
    const full = sessions.overload(join);
    if (full && !join.resume) return overloaded(full);
    for (const feature of features) {
      const rejection = feature.vetJoin && (await feature.vetJoin(join, pass));
      if (rejection) return rejection;
    }

    // A sink that returns takes no id from whoever has it by now. Its resume is used again even if it has lapsed, or
    // a sink that missed the answer would be kept out by its own avatar.
    const returning = Boolean(applicant.outlet.member && join.resume);
    const claim = await players.claim(id, {
      resume: join.resume,
      keepResume: returning,
      freshNote: JSON.stringify({ speed: this.#speedLimitFrom(join)?.state } satisfies ResumeNote),
      mayTake: full || join.resumeOnly ? 'none' : pass && !returning ? 'any' : 'free',
    });
    if (claim === 'unreachable') return overloaded('the registry is unreachable');
    if (claim === 'taken') {
      if (join.resumeOnly || (returning && !full))
        return { close: CloseCode.replaced, reason: 'the avatar has lapsed, or a newer connection has it' };
      return full ? overloaded(full) : { close: CloseCode.idTaken, reason: 'this id is in use' };
    }

    // Others may have taken the last places meanwhile.
    const fullNow = claim.previous || players.find(id) ? undefined : sessions.overload(join);
    if (!fullNow) return this.#enter(join, claim, pass, applicant);
    players.claims.release(id, claim.connection);
    return overloaded(fullNow);
  }

  #enter(
    given: Join & { id: string },
    claim: ClaimedId,
    pass: Pass | undefined,
    { outlet, limiter }: Applicant,
  ): Admitted {
    const { sessions, players, teleports, counts } = this.#parts;
    const { connection, previous, resume, resumed } = claim;
    const old = players.find(given.id);
    const note = !resumed ? {} : old ? noteOf(old) : parseNote(previous?.note);
    const join = { ...given, ...note.teleport };
    const speedLimit = this.#speedLimitFrom(note.speed ?? join);
    const tooFast = speedLimit?.move(join);

    const session = sessions.add({
      id: join.id,
      connection,
      pose: speedLimit ? { ...join, x: speedLimit.state.x, y: speedLimit.state.y } : join,
      state: packState(join.state),
      outlet,
      // A registry that came back empty knows of no previous holder, but a resume still hints at one.
      supersedes: previous !== undefined || join.resume !== undefined || old !== undefined,
      replaces: old?.session,
      keep: resumed ? omittedFields(join) : 0,
    });
    const groups = [...new Set(outlet.member ? join.groups : pass?.groups)];
    const fanOut = isTrusted(pass) ? undefined : players.fanOutLimits.join(join.id, outlet);
    const player = new Player(sessions, counts, { session, limiter, pass, groups, speedLimit, fanOut });
    players.add(player, { join, earlier: previous && (resumed ? 'resumed' : 'replaced') });
    if (note.teleport) player.reply(teleports.expectArrival(player, note.teleport));
    return { player, tooFast, resume, resumed };
  }

  #speedLimitFrom(start: Point | SpeedState): SpeedLimit | undefined {
    const { settings, clock } = this.#parts;
    return settings.maxSpeed === undefined
      ? undefined
      : new SpeedLimit(settings.maxSpeed, settings.geometry, clock, start);
  }
}
