// The SDK's public types. They stand apart from those of the wire, so that either can grow without the other.
import type { KiwanoError } from './error.ts';

/** Finite numbers within ±1e8. Only `x` and `y` decide who sees whom, and they are rounded to 0.01. */
export interface Pose {
  x: number;
  y: number;
  z?: number;
  heading?: number;
}

/** An avatar in the view. It is one object from `enter` to `leave`, and changes in place. */
export interface Neighbor<State = unknown> extends Readonly<Pose> {
  readonly id: string;
  /** Null if the avatar has none. */
  readonly state: State | null;
  /** How many links away it is, or `k + 1` while it lingers. Only in a world with `hopHz`. */
  readonly hop?: number;
}

export interface World {
  /** `plane`. */
  readonly geometry: string;
  /** How many links away an avatar sees. */
  readonly k: number;
  /** How often a second views are recomputed. */
  readonly tickHz: number;
  /** How long a former neighbor stays in the view. */
  readonly lingerMs: number;
  /** Nobody farther than this is seen, if the world has a limit. */
  readonly range?: number;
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
  /** In units a second, if the world has a limit. */
  readonly maxSpeed?: number;
}

export interface ConnectOptions<State = unknown> extends Pose {
  /** 1 to 64 characters. Without one, it is the token's `sub`, or the server makes one up. */
  id?: string;
  /** A function is called for each attempt to connect, so that a reconnect has a token that has not expired. */
  token?: string | (() => string | Promise<string>);
  /** JSON that every neighbor sees: at most 1 KiB, unless the world says otherwise. */
  state?: State;
  /** `binary` unless given. `json` is larger, but readable in a browser's network panel. */
  codec?: 'binary' | 'json';
  /** Cancels connecting. It has no effect once the avatar has joined. */
  signal?: AbortSignal;
  /** For all attempts together. 10,000 unless given. */
  timeoutMs?: number;
  /** How long to try after each drop. Without end unless given, and 0 never reconnects. */
  reconnectTimeoutMs?: number;
}

/** What the listeners of each event receive. */
export interface AvatarEvents<State = unknown, Message = unknown> {
  enter: Neighbor<State>;
  move: Neighbor<State>;
  state: Neighbor<State>;
  leave: Neighbor<State>;
  message: { readonly from: string; readonly data: Message };
  /** From the server API, and never from an avatar. */
  announcement: { readonly data: unknown };
  /** The server API has put this avatar here. Put the player here too, or the next `move` takes it back. */
  teleport: Readonly<Pose>;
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
export interface Avatar<State = unknown, Message = unknown> {
  readonly id: string;
  readonly world: World;
  /** The view, by id. The same map stays up to date. */
  readonly neighbors: ReadonlyMap<string, Neighbor<State>>;
  /** False from a `drop` to its `reconnect`, and after `close`. */
  readonly connected: boolean;
  /** The payload of all WebSocket messages so far. */
  readonly bytesReceived: number;

  /** A `z` or `heading` that is left out keeps its value. */
  move(pose: Pose): void;

  /** Replaces the state with JSON of at most `world.maxStateBytes`. */
  setState(state: State | null): void;

  /**
   * Sends JSON of at most `world.maxDataBytes` to the whole view, or `to` one avatar in it. Resolves when the
   * server has accepted it, and otherwise rejects with a `KiwanoError`. It is safe to ignore the promise.
   */
  send(data: Message, options?: { to?: string }): Promise<void>;

  /** Where to draw a neighbor in this frame: `x`, `y` and `z` on the way to its latest position. */
  smoothed(neighbor: Neighbor<State>): Pose;

  /** Returns a function that removes the listener. */
  on<Name extends keyof AvatarEvents>(
    event: Name,
    listener: (payload: AvatarEvents<State, Message>[Name]) => void,
  ): () => void;

  /** Takes the avatar out of the world and closes the connection. Never rejects. */
  leave(): Promise<void>;
}
