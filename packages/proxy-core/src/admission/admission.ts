import { mayName, type Pass, type TokenChecker } from '@kiwano/auth/claims';
import { CloseCode, Field, type Refusal } from '@kiwano/protocol';
import { type Clock, delay, type Settings } from '@kiwano/runtime/pure';
import type { ProxyCounts } from '../counts.ts';
import type { ProxyFeature } from '../feature.ts';
import type { OwnNews } from '../player/own-news.ts';
import { isTrusted, Player } from '../player/player.ts';
import { type ClaimedId, newAvatarId, type Players } from '../player/players.ts';
import type { Requests } from '../player/requests.ts';
import { laterNote, parseNote, type ResumeNote } from '../player/resume-note.ts';
import { type ServerFields, traitsOf } from '../player/server-fields.ts';
import type { Teleports } from '../player/teleports.ts';
import { isRefusal, NOT_YOUR_SPACE, type Travels } from '../player/travels.ts';
import type { Relocation } from '../relocation/relocation.ts';
import type { Sessions } from '../session/sessions.ts';
import { type Applicant, type Entry, entryOf } from './entry.ts';
import { type Join, packState } from './join.ts';
import { JoinThrottle } from './join-throttle.ts';
import { overloaded, type Rejection } from './rejection.ts';

const THROTTLED = 'more players are joining than --joins-per-second admits';

const LAPSED: Rejection = { close: CloseCode.replaced, reason: 'the avatar has lapsed, or a newer connection has it' };

export interface Admitted {
  player: Player;
  resume: string;
  resumed: boolean;
  /** A join with a place or a state that the avatar may not have has left these as they were. */
  refusals: Refusal[];
}

interface Parts {
  id: string;
  settings: Settings;
  clock: Clock;
  counts: ProxyCounts;
  tokens: TokenChecker;
  sessions: Sessions;
  players: Players;
  teleports: Teleports;
  travels: Travels;
  serverFields: ServerFields;
  ownNews: OwnNews;
  requests: Requests;
  features: readonly ProxyFeature[];
}

function omittedFields({ z, heading, state }: Join): number {
  return (
    (z === undefined ? Field.z : 0) |
    (heading === undefined ? Field.heading : 0) |
    (state === undefined ? Field.state : 0)
  );
}

/** The join of a standby is seconds old, so the old proxy says how the avatar is. */
const asLeft = ({ pose: { x, y, z, heading }, state }: Relocation): Partial<Join> => ({
  x,
  y,
  z,
  heading,
  state: JSON.parse(state || 'null'),
});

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
    return wanted()
      ? this.admit({ ...join, resume: undefined, lapsed: join.resume !== undefined }, verdict.pass, applicant)
      : undefined;
  }

  /** Claims the id across the fleet, and puts the avatar in the world. */
  async admit(given: Join, pass: Pass | undefined, applicant: Applicant): Promise<Admitted | Rejection> {
    const { sessions, features } = this.#parts;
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
    const entry = entryOf(join, pass, applicant);
    if (join.resume) {
      const claim = await this.#parts.players.claim(id, { resume: join.resume, mayTake: 'none' });
      if (claim !== 'taken') return 'connection' in claim ? this.#enter(entry, claim, undefined, applicant) : claim;
      if (join.resumeOnly) return LAPSED;
    }
    return full ? overloaded(full) : this.#admitFresh(entry, applicant);
  }

  async #admitFresh(entry: Entry, applicant: Applicant): Promise<Admitted | Rejection> {
    const { sessions, players, travels, serverFields, features } = this.#parts;
    const { join, pass, shared, limiter } = entry;
    const { id } = join;
    if (!mayName(pass, entry.space)) return { refusal: NOT_YOUR_SPACE };
    for (const feature of features) {
      const rejection = feature.prepare && (await feature.prepare(entry));
      if (rejection) return rejection;
    }
    const space = await travels.open({ space: entry.space, id, limiter: entry.placed ? undefined : limiter });
    if (isRefusal(space)) return { refusal: space };
    const refusal = await serverFields.vet(join, entry.fields);
    if (refusal) return { refusal };

    // A sink that returns takes no id from whoever has it by now. Its resume is used again even if it has lapsed, or
    // a sink that missed the answer would be kept out by its own avatar.
    const returning = shared && join.resume !== undefined;
    const { fields, pose, placed } = entry;
    const speed = serverFields.speedLimitFor(fields, pose)?.state;
    const teleport = placed ? pose : undefined;
    const note: ResumeNote = {
      ...entry.note,
      speed,
      space,
      fields,
      teleport,
      pose: fields.controlled || entry.movesVetted ? pose : undefined,
    };
    const claim = await players.claim(id, {
      resume: join.resume,
      keepResume: returning,
      freshNote: JSON.stringify(note),
      mayTake: pass && !returning ? 'any' : 'free',
    });
    if (claim === 'taken') return returning ? LAPSED : { close: CloseCode.idTaken, reason: 'this id is in use' };
    if (!('connection' in claim)) return claim;
    // Others may have taken the last places meanwhile.
    const fullNow = claim.previous || players.find(id) ? undefined : sessions.overload(join);
    if (fullNow) {
      players.claims.release(id, claim.connection);
      return overloaded(fullNow);
    }
    const storing = features.flatMap(
      (feature) => (claim.resumed ? undefined : feature.claimed?.(entry, claim.connection, !!claim.previous)) ?? [],
    );
    if (storing.length > 0) {
      await Promise.all(storing);
      if (!players.claims.holds(id, claim.connection)) return LAPSED;
    }
    if ((players.find(id)?.session.connection ?? 0) > claim.connection) return LAPSED;
    return this.#enter(entry, claim, note, applicant);
  }

  /** A resume goes by the note that the avatar has, and any other join by `freshNote`. */
  #enter(entry: Entry, claim: ClaimedId, freshNote: ResumeNote | undefined, applicant: Applicant): Admitted {
    const { outlet, limiter, standby } = applicant;
    const { sessions, players, teleports, serverFields, ownNews, requests, counts } = this.#parts;
    const { connection, previous, resume, resumed } = claim;
    const { pass } = entry;
    const old = players.find(entry.join.id);
    // A copy that does not know yet that a fresh login has replaced it is another avatar.
    const own = old?.resume === resume ? old.resumeNote() : undefined;
    const note = resumed ? laterNote(parseNote(previous?.note), own) : (freshNote as ResumeNote);
    const {
      speed,
      teleport,
      space,
      travelPose,
      fields = {},
      pose: guardedPose,
      connection: _,
      relocation: left,
      ...featureNotes
    } = note;
    const relocation = standby && left?.to === this.#parts.id ? left : undefined;
    // A client that has missed the answer to its travel still gives a position in the space that it has left. So may a
    // standby whose switch comes after it was called off.
    const outdated = standby || (entry.join.space !== undefined && entry.join.space !== space?.name);
    const missed = outdated && !relocation ? travelPose : undefined;
    // What features may refuse is left out here, and asked for below like any other change.
    const stateWaits = resumed || entry.stateVetted;
    const unvetted = {
      ...(stateWaits && { state: undefined }),
      ...(resumed && guardedPose && { z: undefined, heading: undefined }),
    };
    const join = {
      ...entry.join,
      ...(relocation ? asLeft(relocation) : unvetted),
      ...(teleport ?? guardedPose ?? missed),
    };
    const speedLimit = serverFields.speedLimitFor(fields, teleport ?? missed ?? speed ?? join);
    const tooFast = speedLimit?.move(join);
    const session = sessions.add({
      id: join.id,
      connection,
      pose: speedLimit ? { ...join, x: speedLimit.state.x, y: speedLimit.state.y } : join,
      space,
      state: packState(join.state),
      outlet,
      // A registry that came back empty knows of no previous holder, but a resume still hints at one.
      supersedes: previous !== undefined || join.resume !== undefined || join.lapsed || old !== undefined,
      replaces: old?.session,
      keep: resumed && !relocation ? omittedFields(join) : 0,
    });
    session.movedAtMs = this.#parts.clock.unixMs();
    session.setTraits(traitsOf(fields));
    const fanOut = isTrusted(pass) ? undefined : players.fanOutLimits.join(join.id, outlet);
    const terms = {
      session,
      resume,
      relocatable: join.relocatable === true && !entry.shared,
      limiter,
      pass,
      ownGroups: entry.ownGroups,
      fields,
      note: featureNotes,
      speedLimit,
      fanOut,
    };
    const player = new Player(sessions, counts, terms);
    player.travelPose = missed;
    players.add(player, { entry, join, earlier: previous && (resumed ? 'resumed' : 'replaced'), relocation });
    if (relocation) ownNews.addFields(player);
    else ownNews.addAll(player);
    if (teleport) player.reply(teleports.expectArrival(player, teleport, space?.name));
    if (standby && relocation) {
      sessions.takeOver(session, relocation.host, relocation.from, relocation.lastInput);
      sessions.standbys.arrive(standby, session, player.groups, relocation.progress);
      counts.relocations.arrived++;
      return { player, refusals: [], resume, resumed };
    }
    const { x, y, z, heading, state } = entry.join;
    const walks = resumed && guardedPose && !teleport && !missed && !fields.controlled;
    const refusedMove = walks ? requests.play(player, { type: 'move', x, y, z, heading }) : tooFast;
    const refusedState = stateWaits && state !== undefined ? requests.setJoinState(player, state) : undefined;
    return { player, refusals: [refusedMove, refusedState].filter((refusal) => !!refusal), resume, resumed };
  }
}
