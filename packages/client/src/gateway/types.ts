import type { DutyEvents } from '../duty-types.ts';
import type {
  Avatar,
  AvatarEvents,
  ConnectOptions,
  DialOptions,
  GivenPose,
  Neighbor,
  ObjectPut,
  Point,
  Pose,
  World,
} from '../types.ts';

export interface GatewayOptions extends DialOptions {
  /** A token with the `gateway` grant, or the API key. A function is called for each attempt to connect. */
  token: NonNullable<ConnectOptions['token']>;
}

/** One of a gateway's own avatars. */
export interface GatewayAvatar<State = unknown, Message = unknown, At = Point>
  extends Pick<
    Avatar<State, Message, At>,
    'id' | 'move' | 'setState' | 'send' | 'presence' | 'putObject' | 'deleteObject' | 'duties' | 'requestArbiter'
  > {
  /** The ids of those whom it sees, the gateway's own avatars among them. */
  view(): Promise<string[]>;

  /** Takes it out of the world. Never rejects. */
  leave(): Promise<void>;
}

/** `enter`, `move`, `state` and `leave` tell of each remote avatar once, however many of the gateway's own see it. */
export interface GatewayEvents<State = unknown, Message = unknown, At = Point>
  extends Omit<
    AvatarEvents<State, Message, At>,
    'message' | 'teleport' | 'presence' | 'reconnect' | 'roam' | keyof DutyEvents
  > {
  /** Each of these comes once for each of its avatars that has a part in the duty. */
  duty: DutyEvents['duty'] & { readonly avatar: GatewayAvatar<State, Message, At> };
  dutyEnd: DutyEvents['dutyEnd'] & { readonly avatar: GatewayAvatar<State, Message, At> };
  dutyMessage: DutyEvents['dutyMessage'] & { readonly avatar: GatewayAvatar<State, Message, At> };
  /** Once, for all its receivers on this gateway. The sender may be one of the gateway's own. */
  message: {
    readonly from: string;
    readonly data: Message;
    readonly group?: string;
    readonly to: readonly GatewayAvatar<State, Message, At>[];
  };
  /** The server API has put this avatar here. */
  teleport: Readonly<Pose<At>> & { readonly avatar: GatewayAvatar<State, Message, At> };
  /** The set that this avatar's `presence(group)` gives has gained or lost this id. */
  presence: AvatarEvents['presence'] & { readonly avatar: GatewayAvatar<State, Message, At> };
  /** The avatar was kicked (4503) or replaced (4502). The others go on. */
  remove: { readonly avatar: GatewayAvatar<State, Message, At>; readonly code: number; readonly reason: string };
  /** All avatars are back after a `drop`. Unless `resumed`, some joined anew, and others may have seen them go. */
  reconnect: { readonly resumed: boolean };
}

/** One trusted connection that carries many avatars. */
export interface Gateway<State = unknown, Message = unknown, At = Point>
  extends Pick<Avatar<State, Message, At>, 'watchDensity' | 'objects' | 'deleteObject'> {
  readonly world: World;
  /** Everybody whom one of its avatars sees, but for its own, by id. The same map stays up to date. */
  readonly neighbors: ReadonlyMap<string, Neighbor<State, At>>;
  /** Whether it has a connection. */
  readonly connected: boolean;
  /** The payload of all WebSocket messages so far. */
  readonly bytesReceived: number;

  /** Puts an avatar in the world, in place of any that has this id. Rejects with a `KiwanoError`. */
  join(
    options: GivenPose<At> & {
      id: string;
      state?: State;
      featured?: boolean;
      capacity?: number;
      groups?: readonly string[];
    },
  ): Promise<GatewayAvatar<State, Message, At>>;

  /** As an avatar's, but anywhere. With `readOnly`, players cannot change the object. */
  putObject(object: ObjectPut<unknown, At> & { readOnly?: boolean }): Promise<number>;

  /** Those of its own avatars that see the one with this id. */
  viewers(id: string): Promise<GatewayAvatar<State, Message, At>[]>;

  /** Returns a function that removes the listener. */
  on<Name extends keyof GatewayEvents>(
    event: Name,
    listener: (payload: GatewayEvents<State, Message, At>[Name]) => void,
  ): () => void;

  /** Takes all its avatars out of the world and closes the connection. Never rejects. */
  close(): Promise<void>;
}
