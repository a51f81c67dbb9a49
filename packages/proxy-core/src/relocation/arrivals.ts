import type { Pass, TokenChecker } from '@kiwano/auth/claims';
import { CloseCode } from '@kiwano/protocol';
import type { Clock } from '@kiwano/runtime/pure';
import type { Join } from '../admission/join.ts';
import { overloaded, type Rejection } from '../admission/rejection.ts';
import type { Outlet } from '../delivery/outlet.ts';
import { Standby } from '../delivery/standby.ts';
import type { ProxyFeature } from '../feature.ts';
import type { Players } from '../player/players.ts';
import { forbidden } from '../player/requester.ts';
import type { Sessions } from '../session/sessions.ts';
import { standbyKeyOf } from './relocation.ts';

/** Beyond the overlap. It is longer than the old proxy's limits for the other steps together. */
const STANDBY_LIMIT_MS = 12_000;

const NOT_RESUMABLE: Rejection = {
  refusal: forbidden('standby needs the id and the resume of an avatar that is online'),
};
const ALREADY_HERE: Rejection = { refusal: forbidden('this proxy has the avatar, or a standby for it') };

interface Parts {
  clock: Clock;
  tokens: TokenChecker;
  sessions: Sessions;
  players: Players;
  features: readonly ProxyFeature[];
}

/** A connection that waits to take over an avatar from another proxy. */
export interface Expected {
  standby: Standby;
  pass: Pass | undefined;
  /** Call when the avatar has been admitted, or will not be. */
  end(): void;
}

/** The new proxy's part in moving a client, up to the switch. From there on it is a resume. */
export class Arrivals {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async expect({ token, id: given, resume }: Join, outlet: Outlet): Promise<Expected | Rejection> {
    const { clock, tokens, sessions, players, features } = this.#parts;
    const verdict = await tokens.check(token);
    if ('refused' in verdict) return { close: CloseCode.unauthorized, reason: verdict.refused };
    if ('unavailable' in verdict) return overloaded(verdict.unavailable);
    const { pass } = verdict;
    const id = pass?.id ?? given;
    if (id === undefined || !resume || (given ?? id) !== id) return NOT_RESUMABLE;
    if (!sessions.hasShard) return overloaded('no shard is available');
    const note = await players.peek(id, resume);
    if (note === 'unreachable') return overloaded('the registry is unreachable');
    if (!note) return NOT_RESUMABLE;

    const giveUp = (): void => outlet.close(CloseCode.joinTimeout, 'the relocation took too long');
    const groups = note.fields?.groups ?? pass?.groups ?? [];
    const standby = new Standby(id, standbyKeyOf(resume), groups, giveUp);
    if (players.find(id) || !sessions.standbys.add(standby)) return ALREADY_HERE;
    const { patienceMs } = sessions.time;
    const timers = [
      clock.after(patienceMs / 2, () => (standby.collectingSinceMs = clock.nowMs())),
      clock.after(patienceMs + STANDBY_LIMIT_MS, giveUp),
    ];
    const stops = features.flatMap((feature) => feature.expect?.(id, groups) ?? []);
    const end = (): void => {
      for (const timer of timers) timer.cancel();
      for (const stop of stops.splice(0)) stop();
      // Shards go on using its key until their copies of the avatar are up to date.
      if (standby.session) clock.after(2 * patienceMs, () => sessions.standbys.remove(standby));
      else sessions.standbys.remove(standby);
    };
    return { standby, pass, end };
  }
}
