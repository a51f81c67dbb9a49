import type { Pass } from '@kiwano/auth/claims';
import { DEFAULT_SPACE, type Fields, type Pose } from '@kiwano/protocol';
import type { RateLimiter } from '../connection/rate-limiter.ts';
import type { Outlet } from '../delivery/outlet.ts';
import type { Standby } from '../delivery/standby.ts';
import type { FeatureNotes } from '../player/resume-note.ts';
import type { Relocation } from '../relocation/relocation.ts';
import type { Join } from './join.ts';

/** A join on its way into the world. Features may change `space`, `pose` and `fields` until it is in. */
export interface Entry {
  readonly join: Join & { id: string };
  readonly pass: Pass | undefined;
  /** Whether it comes through a gateway. */
  readonly shared: boolean;
  /** The connection's own, or a gateway avatar's. */
  readonly limiter: RateLimiter;
  /** The token's, or those that a gateway has named. They hold until the server sets `groups`. */
  readonly ownGroups: readonly string[];
  space: string;
  pose: Pose;
  /** Whether the server has chosen `space` and `pose`, so that its client must be told. */
  placed: boolean;
  /** Whether a feature will decide on its moves. */
  movesVetted: boolean;
  /** Whether a feature will decide on the state that it brings. */
  stateVetted: boolean;
  fields: Fields;
  /** What features keep with the avatar's claim. */
  note: FeatureNotes;
}

/** How a player has come in. `earlier` says what became of the connection that had its id, if one did. */
export interface Arrival {
  entry: Entry;
  join: Join;
  earlier: 'resumed' | 'replaced' | undefined;
  /** Present if its client has moved here from another proxy, without a break. */
  relocation?: Relocation;
}

/** The connection on which an avatar joins. */
export interface Applicant {
  outlet: Outlet;
  limiter: RateLimiter;
  /** Present in a relocation. */
  standby?: Standby;
}

export function entryOf(join: Join & { id: string }, pass: Pass | undefined, { outlet, limiter }: Applicant): Entry {
  const { x, y, z, heading } = join;
  const shared = outlet.member !== undefined;
  // A gateway's token is about the gateway.
  const own = shared ? undefined : pass;
  return {
    join,
    pass,
    shared,
    limiter,
    ownGroups: [...new Set(shared ? join.groups : pass?.groups)],
    space: own?.space ?? join.space ?? DEFAULT_SPACE,
    pose: { x, y, z, heading },
    placed: false,
    movesVetted: false,
    stateVetted: false,
    fields: { ...(own?.trusted === undefined ? undefined : { trusted: own.trusted }), ...join.fields },
    note: {},
  };
}
