// The SDK's public types. They stand apart from those of the wire, so that either can grow without the other.
import type { CallData, CallResult, CallsOf, FieldOf } from './call-types.ts';
import type { Duty, DutyEvents, DutyOptions } from './duty-types.ts';
import type { KiwanoError } from './error.ts';

/** A position on the plane: within ±1e8, and rounded to 0.01. `At` is this type or `LatLng` throughout. */
export interface Point {
  x: number;
  y: number;
}

/** A position on the sphere: degrees within ±90 and ±180, rounded to 1e-7. */
export interface LatLng {
  lat: number;
  lng: number;
}

/** `z` and `heading` are within ±1e8, and do not affect who sees whom. */
export type Pose<At = Point> = At & { z?: number; heading?: number };

/** A pose as an argument, in which null counts as left out. */
export type GivenPose<At = Point> = At & { z?: number | null; heading?: number | null };

/** On the sphere, one with `minLng` above `maxLng` crosses 180 degrees. */
export type Area<At = Point> = At extends LatLng
  ? { minLat: number; minLng: number; maxLat: number; maxLng: number }
  : { minX: number; minY: number; maxX: number; maxY: number };

/** The far crowd: how many avatars are in each cell of a grid. */
export interface Density<At = Point> {
  /** The server's, in Unix milliseconds. */
  readonly time: number;
  /** The grid's bounds, which may be wider than was asked for. */
  readonly area: Area<At>;
  readonly columns: number;
  readonly rows: number;
  /** Row by row, from the least `y` or latitude. */
  readonly counts: readonly number[];
}

export interface SpaceOption {
  /** Its own space unless given. */
  space?: string;
}

/** At most one of `to`, `group` and `place`. */
export interface SendOptions<At = Point> {
  /** One avatar in the view. */
  to?: string;
  /** The other members of one of the sender's groups, anywhere. */
  group?: string;
  /** Everybody within `radius` of a point, in units or meters. */
  place?: At & { radius: number };
  /** The space that `place` is in: the sender's own unless given. */
  space?: string;
}

/** An avatar in the view. It is one object from `enter` to `leave`, and changes in place. */
export type Neighbor<State = unknown, At = Point, Trusted = unknown> = Readonly<Pose<At>> & {
  readonly id: string;
  /** Null if the avatar has none. */
  readonly state: State | null;
  /** What the server says of it, such as a name or a role. No client can set it. Absent if there is none. */
  readonly trusted?: Trusted;
  /** How many links away it is, or `k + 1` while it lingers. Only in a world with `hopHz`. */
  readonly hop?: number;
};

/** One version of a shared thing in the world. A change brings a new value, and leaves this one as it is. */
export type WorldObject<State = unknown, At = Point> = Readonly<At> & {
  /** Only on a gateway, and absent for `default`. */
  readonly space?: string;
  readonly id: string;
  readonly state: State | null;
  readonly version: number;
  readonly readOnly?: true;
  /** In Unix milliseconds. */
  readonly expiresAt?: number;
};

export type ObjectPut<State = unknown, At = Point> = At & {
  /** Without it, the avatar's own, or `default` for a gateway's own write. */
  space?: string;
  id: string;
  /** Without it the state stays as it is, and that of a new object is null. */
  state?: State | null;
  /** The one to replace. Without it, or with 0, the object is created. */
  version?: number;
  /** Deletes it after this long. Null ends an expiry, and without it the expiry stays as it is. */
  ttlMs?: number | null;
};

export interface World {
  /** `plane`, or `sphere`, where lengths are in meters. */
  readonly geometry: string;
  /** How many links away an avatar sees. */
  readonly k: number;
  /** How often a second views are recomputed. */
  readonly tickHz: number;
  /** How long a former neighbor stays in the view. */
  readonly lingerMs: number;
  /** Nobody farther than this is seen, if the world has a limit. */
  readonly range?: number;
  /** An avatar also sees its `count` nearest others within `radius`, if the world has this rule. */
  readonly near?: { readonly count: number; readonly radius?: number };
  /** Neighbors' positions are multiples of this, if the world coarsens them. */
  readonly positionGrid?: number;
  /** Positions a second for hop 1, hop 2 and so on, if the world has rates by hop. The last holds for all beyond. */
  readonly hopHz?: readonly number[];
  /** How long an avatar outlives a broken connection. */
  readonly resumeGraceMs: number;
  /** The size of a state, as JSON. */
  readonly maxStateBytes: number;
  /** The size of what `send` takes, as JSON. */
  readonly maxDataBytes: number;
  /** How often `send` and `setState` together may be called. */
  readonly messagesPerSecond: number;
  /** How much they may carry. */
  readonly sendBytesPerSecond: number;
  /** How many inputs per second the rules take from one avatar. */
  readonly inputsPerSecond?: number;
  /** In units or meters a second, if the world has a limit. */
  readonly maxSpeed?: number;
  /** How far an avatar sees and reaches objects. */
  readonly objectRange: number;
}

export type ConnectOptions<State = unknown, At = Point> = GivenPose<At> &
  DialOptions & {
    /** 1 to 64 characters. Without one, it is the token's `sub`, or the server makes one up. */
    id?: string;
    /** 1 to 64 characters, and `default` unless given. A token's claim `space` overrides it. */
    space?: string;
    /** JSON that every neighbor sees: at most 1 KiB, unless the world says otherwise. */
    state?: State;
    /** Joins as a performer, whom everybody sees and hears. The token needs the `featured` grant. */
    featured?: boolean;
    /** How many duties it takes as an arbiter. None unless given. */
    capacity?: number;
    /** Joins as a server that takes duties, and neither sees nor is seen. The token needs the `roaming` grant. */
    roaming?: boolean;
  };

export interface DialOptions {
  /** A function is called for each attempt to connect, so that a reconnect has a token that has not expired. */
  token?: string | (() => string | Promise<string>);
  /** `binary` unless given. `json` is larger, but readable in a browser's network panel. */
  codec?: 'binary' | 'json';
  /** Cancels connecting. It has no effect once the avatar has joined. */
  signal?: AbortSignal;
  /** For all attempts together. Unless given it is 10,000, and longer while the join waits for its turn in a rush. */
  timeoutMs?: number;
  /** How long to try after each drop. Without end unless given, and 0 never reconnects. */
  reconnectTimeoutMs?: number;
}

/** What the listeners of each event receive. */
export interface AvatarEvents<State = unknown, Message = unknown, At = Point, Trusted = unknown, Private = unknown>
  extends DutyEvents {
  enter: Neighbor<State, At, Trusted>;
  move: Neighbor<State, At, Trusted>;
  state: Neighbor<State, At, Trusted>;
  /** The `trusted` of a neighbor has changed. One who enters has it already. */
  trusted: Neighbor<State, At, Trusted>;
  leave: Neighbor<State, At, Trusted>;
  message: { readonly from: string; readonly data: Message; readonly group?: string };
  /** The set that `presence(group)` gives has gained or lost this id. */
  presence: { readonly group: string; readonly id: string; readonly online: boolean };
  /** An object has come into view, or has changed. */
  object: WorldObject<unknown, At>;
  /** An object is deleted, or out of view. */
  objectGone: WorldObject<unknown, At>;
  /** About once a second, after `watchDensity`. */
  density: Density<At>;
  /** From the server, and never from an avatar. It names its audience, unless that is everybody. */
  announcement: { readonly data: unknown; readonly to?: string; readonly group?: string; readonly space?: string };
  /** The server has put this avatar here. Put the player here too, or the next `move` takes it back. */
  teleport: Readonly<Pose<At>> & { readonly space?: string; readonly seq?: number };
  /** The avatar is in another space, at `position`. All of the last one has left the view, and the new view follows. */
  space: { readonly space: string; readonly previous: string };
  /** What the server has changed of this avatar. `seq` is that of the last input that has taken effect. */
  self: Readonly<Partial<Pose<At>>> & {
    readonly seq?: number;
    readonly trusted?: Trusted | null;
    readonly private?: Private | null;
  };
  /** A roaming server has been drawn here. */
  roam: Readonly<At>;
  /** Follows the other events of one update. `time` is the server's, in Unix milliseconds. */
  update: { readonly time: number };
  error: KiwanoError;
  /** The connection is lost, and the SDK is getting a new one. The view stays as it was. */
  drop: { readonly code: number; readonly reason: string };
  /** Follows a `drop`. Unless `resumed`, the avatar has joined anew, and others may have seen it go. */
  reconnect: { readonly resumed: boolean };
  /** The last event. `code` is a WebSocket close code, and 1000 after `leave()`. */
  close: { readonly code: number; readonly reason: string };
}

/** The player's own avatar. */
export interface Avatar<State = unknown, Message = unknown, At = Point, Rules = unknown> {
  readonly id: string;
  /** `k`, `range` and `near` are those of the space in which it last connected. */
  readonly world: World;
  readonly space: string;
  /** Its last move, or where the server has since put it or kept it. */
  readonly position: Readonly<Pose<At>>;
  /** What the server tells this avatar's viewers of it, or null. */
  readonly trusted: FieldOf<Rules, 'trusted'> | null;
  /** What the server tells this avatar alone, or null. */
  readonly private: FieldOf<Rules, 'private'> | null;
  /** The view, by id. The same map stays up to date. */
  readonly neighbors: ReadonlyMap<string, Neighbor<State, At, FieldOf<Rules, 'trusted'>>>;
  /** The objects in view, by id. The same map stays up to date. */
  readonly objects: ReadonlyMap<string, WorldObject<unknown, At>>;
  /** Those that it judges or is a party to, by id. The same map stays up to date. */
  readonly duties: ReadonlyMap<string, Duty>;
  /** False from a `drop` to its `reconnect`, and after `close`. */
  readonly connected: boolean;
  /** The payload of all WebSocket messages so far. */
  readonly bytesReceived: number;

  /** A `z` or `heading` that is left out keeps its value. */
  move(pose: GivenPose<At>, options?: MoveOptions): void;

  /**
   * Goes to a space, and resolves once it is there. Until then, moves are about the space that it is leaving.
   * Rejects with a `KiwanoError`, such as `forbidden` or `space_full`.
   */
  travel(to: GivenPose<At> & { space: string }): Promise<void>;

  /** Runs one of the rules' `calls`, and resolves with its result. It is never sent twice. Rejects with a `KiwanoError`. */
  call<Name extends keyof CallsOf<Rules> & string>(
    name: Name,
    ...data: CallData<CallsOf<Rules>[Name]>
  ): Promise<CallResult<CallsOf<Rules>[Name]>>;

  /** Gives JSON to the rules' `input` hook. Returns its number, which a `self` event names once it has taken effect. */
  input(data: unknown): number;

  /** Hands the server a newer token for this avatar, and uses it for later reconnects. Rejects with a `KiwanoError`. */
  setToken(token: NonNullable<DialOptions['token']>): Promise<void>;

  /** Replaces the state with JSON of at most `world.maxStateBytes`. */
  setState(state: State | null): void;

  /**
   * Sends JSON of at most `world.maxDataBytes` to the whole view, or as `options` say. Resolves when the
   * server has accepted it, and otherwise rejects with a `KiwanoError`. It is safe to ignore the promise.
   */
  send(data: Message, options?: SendOptions<At>): Promise<void>;

  /** The other members of one of its groups who are online. The same set stays up to date. */
  presence(group: string): Promise<ReadonlySet<string>>;

  /** Creates or replaces an object, and resolves with its new version once that is stored. Rejects with a `KiwanoError`. */
  putObject(object: ObjectPut<unknown, At>): Promise<number>;

  /** Of all who delete one version, one succeeds, and the others get `conflict`. */
  deleteObject(object: { id: string; version: number; space?: string }): Promise<number>;

  /** Finds a third party for this avatar and the others, or rejects with `no_arbiter`. */
  requestArbiter(others: readonly string[], options?: DutyOptions): Promise<Duty>;

  /** Asks for `density` events about this area, in place of the last. Null ends them. */
  watchDensity(area: Area<At> | null, options?: SpaceOption): void;

  /** Where to draw a neighbor in this frame: its position and `z` of a moment ago, between two of its moves. */
  smoothed(neighbor: Neighbor<State, At>, options?: SmoothOptions): Pose<At>;

  /** The moment that `smoothed` shows of a neighbor, by the server's clock. Rules need it to judge a shot. */
  smoothedTime(neighbor: Neighbor<State, At>): number;

  /** The server's clock, in Unix milliseconds. */
  serverTime(): number;

  /** Returns a function that removes the listener. */
  on<Name extends keyof AvatarEvents>(
    event: Name,
    listener: (
      payload: AvatarEvents<State, Message, At, FieldOf<Rules, 'trusted'>, FieldOf<Rules, 'private'>>[Name],
    ) => void,
  ): () => void;

  /** Takes the avatar out of the world and closes the connection. Never rejects. */
  leave(): Promise<void>;
}

export interface MoveOptions {
  /** Neighbors draw it at its new place at once, and not on the way there. */
  jump?: boolean;
}

export interface SmoothOptions {
  /** A whole turn in the game's headings, such as 360 or `2 * Math.PI`. With it, the result has a `heading` too. */
  fullTurn?: number;
}
