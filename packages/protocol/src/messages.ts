// `At` is the form of positions. By default it is the internal one, which on the plane is the public one too.

import type { ArbiterMessage, ArbiterNews } from './arbiter-messages.ts';
import type { ErrorCode } from './codes.ts';
import type { Fields } from './fields.ts';
import type { Area, AreaOf, LatLng, Point } from './positions.ts';
import type { Ref } from './ref.ts';
import type { WorldSettings } from './world-settings.ts';

export type Pose<At = Point> = At & { z?: number; heading?: number };

/** When its owner was at a position, in Unix milliseconds by the server's clock, and whether it jumped there. */
export interface Timing {
  time?: number;
  jump?: boolean;
}

export type Neighbor<State = unknown, At = Point> = Pose<At> & { id: string; state: State; trusted?: unknown };

/** Where an avatar is until it travels. */
export const DEFAULT_SPACE = 'default';

/** A disc. Its radius is in units, or in meters on the sphere. */
export type Place<At = Point> = At & { radius: number };

export type ObjectEntry<At = Point> = At & {
  id: string;
  state: unknown;
  version: number;
  readOnly?: true;
  expiresAt?: number;
};

export type ObjectMessage<At = Point> = { ref?: Ref; id: string; version: number; key?: string; space?: string } & (
  | ({ type: 'object.put'; state?: unknown; ttlMs?: number | null; readOnly?: boolean } & At)
  | { type: 'object.delete' }
);

/** One step in moving a client to another proxy. The client passes most of them on as they come. */
export type Relocate = {
  type: 'relocate';
  step: 'open' | 'ready' | 'pause' | 'switch' | 'stay';
  /** With `open`: the proxy is shutting down, so any other will do. */
  draining?: boolean;
  /** With `ready`: the new proxy's name. */
  proxy?: string;
};

export type ClientMessage<At = Point> = { ref?: Ref } & (
  | ObjectMessage<At>
  | ArbiterMessage
  | Relocate
  | ({
      type: 'join';
      id?: string;
      state?: unknown;
      token?: string;
      resume?: string;
      featured?: boolean;
      capacity?: number;
      roaming?: boolean;
      relocatable?: boolean;
      standby?: boolean;
      times?: boolean;
      differences?: boolean;
      space?: string;
    } & Pose<At>)
  | ({ type: 'travel'; space: string } & Pose<At>)
  | { type: 'input'; seq: number; data: unknown; time?: number }
  | { type: 'call'; name: string; data?: unknown }
  | { type: 'token'; token: string }
  | ({ type: 'move' } & Pose<At> & Timing)
  | { type: 'state'; state: unknown }
  | { type: 'send'; data: unknown; to?: string; group?: string; place?: Place<At>; space?: string }
  | { type: 'presence'; group: string }
  | {
      type: 'watch';
      area: AreaOf<At>;
      token?: string;
      actors?: boolean;
      relocatable?: boolean;
      standby?: boolean;
      space?: string;
      times?: boolean;
      differences?: boolean;
    }
  | { type: 'density'; area: AreaOf<At> | null; space?: string }
  | { type: 'neighbors' }
  | { type: 'leave' }
  | { type: 'ping' }
  | { type: 'gateway'; token?: string; resuming?: number; rules?: boolean; times?: boolean; differences?: boolean }
);

/** `avatar` is the number that a gateway gave one of its avatars in the join. */
export type GatewayMove<At = Point> = Pose<At> & Timing & { avatar: number };

/** What a gateway may send after its welcome. */
export type GatewayMessage<At = Point> = { ref?: Ref } & (
  | (Extract<
      ClientMessage<At>,
      { type: 'move' | 'travel' | 'state' | 'send' | 'presence' | 'neighbors' | 'input' | 'call' | 'leave' }
    > & {
      avatar: number;
    })
  | (Extract<ClientMessage<At>, { type: 'join' }> & {
      avatar: number;
      resumeOnly?: boolean;
      groups?: string[];
      fields?: Fields;
    })
  | { type: 'patch'; avatar: number; fields: Fields }
  | { type: 'announce'; data: unknown; to?: string; group?: string; space?: string }
  | { type: 'density'; area: AreaOf<At> | null; space?: string }
  | (ObjectMessage<At> & { avatar?: number })
  | (ArbiterMessage & { avatar: number })
  | { type: 'moves'; moves: GatewayMove<At>[] }
  | { type: 'view'; avatar: number }
  | { type: 'viewers'; id: string }
  | { type: 'ping' }
);

/** With `whole`, `set` is all that is in view. */
interface ObjectChanges<At> {
  whole?: true;
  gone?: string[];
  set?: ObjectEntry<At>[];
}

export interface Update<At = Point> {
  type: 'update';
  time: number;
  reset?: true;
  leave?: string[];
  enter?: Neighbor<unknown, At>[];
  move?: (Pose<At> & Timing & { id: string })[];
  state?: { id: string; state: unknown }[];
  /** Also for those who enter in this update. */
  trusted?: { id: string; trusted: unknown }[];
  /** Only in a world with rates by hop. */
  hop?: { id: string; hop: number }[];
  objects?: ObjectChanges<At>;
}

/** A simulation, as far as it lies in an area. */
export interface ActorsSight {
  step: number;
  /** The part of the actors there that `values` holds, each as a number for each of `fields`. */
  share: number;
  fields: string[];
  values: number[];
  leaves: (Area & { worker: string; ms: number; actors: number })[];
  failure?: string;
}

/** Why a request failed. For a move it says where the avatar is, in the public form. */
export interface Refusal extends Partial<Point & LatLng> {
  code: ErrorCode;
  message: string;
  retryAfterMs?: number;
  /** With `overloaded`: the join was turned away in a rush, and `retryAfterMs` is its own time to return. */
  throttled?: true;
  /** With `conflict`, the object's current one. */
  version?: number;
}

export type ServerMessage<At = Point> =
  | {
      type: 'welcome';
      ref?: Ref;
      id: string;
      resume: string;
      resumed: boolean;
      space?: string;
      world: WorldSettings;
      times?: true;
      differences?: true;
      time?: number;
    }
  | ({ type: 'self'; avatar?: number; seq?: number; trusted?: unknown; private?: unknown } & Partial<Pose<At>>)
  | Update<At>
  | { type: 'spaceObjects'; space: string; time: number; objects: ObjectChanges<At> }
  | ArbiterNews<At>
  | Relocate
  | ({ type: 'actors' } & ActorsSight)
  | { type: 'neighbors'; ref?: Ref; neighbors: Neighbor<unknown, At>[] }
  | { type: 'message'; from: string; data: unknown; group?: string; to?: number[] }
  | { type: 'presence'; avatar?: number; group: string; reset?: true; online?: string[]; offline?: string[] }
  | { type: 'sample'; share: number; total: number }
  | { type: 'density'; time: number; area: AreaOf<At>; columns: number; rows: number; counts: number[] }
  | ({ type: 'teleport'; avatar?: number; space?: string; seq?: number } & Pose<At>)
  | { type: 'announcement'; data: unknown; to?: string; group?: string; space?: string }
  | { type: 'ack'; ref: Ref; version?: number; duty?: string; arbiter?: string; result?: unknown; time?: number }
  | ({ type: 'error'; ref?: Ref; avatar?: number } & Refusal)
  | { type: 'joined'; ref?: Ref; avatar: number; id: string; resume: string; resumed: boolean; space?: string }
  | { type: 'removed'; ref?: Ref; avatar: number; code: number; reason: string }
  | { type: 'view'; ref?: Ref; avatar: number; ids: string[] }
  | { type: 'viewers'; ref?: Ref; id: string; avatars: number[] };
