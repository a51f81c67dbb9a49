import type { Area, Avatar, AvatarEvents, ConnectOptions, DialOptions, Neighbor, Point } from '../types.ts';

export interface WatchOptions<At = Point> extends DialOptions {
  area: Area<At>;
  /** `default` unless given. */
  space?: string;
  /** Asks for `actors` events about the world's simulation. */
  actors?: boolean;
  /** A token with the `spectator` grant, or the API key. A function is called for each attempt to connect. */
  token: NonNullable<ConnectOptions['token']>;
}

export interface CameraEvents<State = unknown, At = Point>
  extends Pick<
    AvatarEvents<State, unknown, At>,
    'enter' | 'move' | 'state' | 'trusted' | 'leave' | 'update' | 'density' | 'error' | 'drop' | 'close'
  > {
  /** The camera now shows this share of about `total` avatars in its area. It is 1 when sampling ends. */
  sample: { readonly share: number; readonly total: number };
  /** A few times a second: the simulation in the area. `values` has a number for each of `fields`, actor after actor. */
  actors: {
    readonly step: number;
    /** The part of the actors there that it holds. */
    readonly share: number;
    readonly fields: readonly string[];
    readonly values: readonly number[];
    readonly leaves: readonly (Area & { worker: string; ms: number; actors: number })[];
    /** Why the run has stopped, if it has. */
    readonly failure?: string;
  };
  /** Follows a `drop`. */
  reconnect: undefined;
}

/** A spectator, which sees an area and is seen by nobody. */
export interface Camera<State = unknown, At = Point>
  extends Pick<Avatar<State, unknown, At>, 'world' | 'connected' | 'bytesReceived' | 'watchDensity' | 'smoothed'> {
  /** Those in the area, by id. The same map stays up to date. */
  readonly avatars: ReadonlyMap<string, Neighbor<State, At>>;
  /** The part of them that `avatars` holds: 1, unless there are too many. */
  readonly share: number;

  /** The space that it is in. After a `move`, it changes when the server has agreed. */
  readonly space: string;

  /** It may be called for every frame. Without `space`, or after the error `forbidden`, the camera stays in its space. */
  move(area: Area<At>, options?: { space?: string }): void;

  /** Returns a function that removes the listener. */
  on<Name extends keyof CameraEvents>(
    event: Name,
    listener: (payload: CameraEvents<State, At>[Name]) => void,
  ): () => void;

  /** Never rejects. */
  close(): Promise<void>;
}
