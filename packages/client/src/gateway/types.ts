import type { FieldOf } from '../call-types.ts';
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
  World,
} from '../types.ts';

export interface GatewayOptions extends DialOptions {
  /** A token with the `gateway` grant, or the API key. A function is called for each attempt to connect. */
  token: NonNullable<ConnectOptions['token']>;
  /** Whether the game's rules apply to its avatars. They do not unless this is true. */
  rules?: boolean;
}

/** What only the server can set of an avatar. As a change, what is left out stays as it is. */
export interface AvatarFields {
  /** JSON that viewers get beside `state`. */
  trusted?: unknown;
  /** JSON for the rules and the avatar's own client alone. */
  private?: unknown;
  groups?: readonly string[];
  featured?: boolean;
  /** Null is the world's own limit. */
  maxSpeed?: number | null;
  /** It is left out of the near rule. */
  background?: boolean;
  /** It cannot `send`. */
  muted?: boolean;
  /** It cannot `move`. */
  controlled?: boolean;
  /** Up to 64 whom it always sees. */
  pinned?: readonly string[];
  /** Up to 256. Neither sees nor hears the other. */
  blocked?: readonly string[];
  /** Only members of these groups see it. Null is everybody. */
  visibleTo?: readonly string[] | null;
}

/** At most one of these. With none, it is everybody. */
export interface Audience {
  to?: string;
  group?: string;
  space?: string;
}

/** One of a gateway's own avatars. */
export interface GatewayAvatar<State = unknown, Message = unknown, At = Point, Rules = unknown>
  extends Pick<
    Avatar<State, Message, At, Rules>,
    | 'id'
    | 'space'
    | 'position'
    | 'trusted'
    | 'private'
    | 'travel'
    | 'call'
    | 'input'
    | 'move'
    | 'setState'
    | 'send'
    | 'presence'
    | 'putObject'
    | 'deleteObject'
    | 'duties'
    | 'requestArbiter'
  > {
  /** The ids of those whom it sees, the gateway's own avatars among them. */
  view(): Promise<string[]>;

  /** Resolves once the change would outlast the loss of a proxy. Rejects with a `KiwanoError`. */
  patch(fields: AvatarFields): Promise<void>;

  /** Takes it out of the world. Never rejects. */
  leave(): Promise<void>;
}

/** `enter`, `move`, `state` and `leave` tell of each remote avatar once, however many of the gateway's own see it. */
export interface GatewayEvents<State = unknown, Message = unknown, At = Point, Rules = unknown>
  extends Omit<
    AvatarEvents<State, Message, At, FieldOf<Rules, 'trusted'>>,
    'message' | 'teleport' | 'space' | 'self' | 'presence' | 'reconnect' | 'roam' | keyof DutyEvents
  > {
  /** Each of these comes once for each of its avatars that has a part in the duty. */
  duty: DutyEvents['duty'] & { readonly avatar: GatewayAvatar<State, Message, At, Rules> };
  dutyEnd: DutyEvents['dutyEnd'] & { readonly avatar: GatewayAvatar<State, Message, At, Rules> };
  dutyMessage: DutyEvents['dutyMessage'] & { readonly avatar: GatewayAvatar<State, Message, At, Rules> };
  /** Once, for all its receivers on this gateway. The sender may be one of the gateway's own. */
  message: {
    readonly from: string;
    readonly data: Message;
    readonly group?: string;
    readonly to: readonly GatewayAvatar<State, Message, At, Rules>[];
  };
  /** The server API has put this avatar here. */
  teleport: AvatarEvents<State, Message, At>['teleport'] & {
    readonly avatar: GatewayAvatar<State, Message, At, Rules>;
  };
  /** This avatar is in another space. */
  space: AvatarEvents['space'] & { readonly avatar: GatewayAvatar<State, Message, At, Rules> };
  /** What the server has changed of this avatar. */
  self: AvatarEvents<State, Message, At, FieldOf<Rules, 'trusted'>, FieldOf<Rules, 'private'>>['self'] & {
    readonly avatar: GatewayAvatar<State, Message, At, Rules>;
  };
  /** The set that this avatar's `presence(group)` gives has gained or lost this id. */
  presence: AvatarEvents['presence'] & { readonly avatar: GatewayAvatar<State, Message, At, Rules> };
  /** The avatar was kicked (4503), banned (4505) or replaced (4502). The others go on. */
  remove: { readonly avatar: GatewayAvatar<State, Message, At, Rules>; readonly code: number; readonly reason: string };
  /** All avatars are back after a `drop`. Unless `resumed`, some joined anew, and others may have seen them go. */
  reconnect: { readonly resumed: boolean };
}

/** One trusted connection that carries many avatars. */
export interface Gateway<State = unknown, Message = unknown, At = Point, Rules = unknown>
  extends Pick<Avatar<State, Message, At>, 'watchDensity' | 'objects' | 'deleteObject'> {
  readonly world: World;
  /** Everybody whom one of its avatars sees, in any space, but for its own, by id. The same map stays up to date. */
  readonly neighbors: ReadonlyMap<string, Neighbor<State, At, FieldOf<Rules, 'trusted'>>>;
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
      space?: string;
      /** They hold before anybody sees it. */
      fields?: AvatarFields;
    },
  ): Promise<GatewayAvatar<State, Message, At, Rules>>;

  /** The objects that its avatars see in a space now, by id. `objects` has only those of `default`. */
  objectsIn(space: string): Gateway<State, Message, At>['objects'];

  /** As an avatar's, but anywhere. With `readOnly`, players cannot change the object. */
  putObject(object: ObjectPut<unknown, At> & { readOnly?: boolean }): Promise<number>;

  /** As `POST /v1/announce` does. Resolves when the proxy has accepted it. */
  announce(data: unknown, audience?: Audience): Promise<void>;

  /** Those of its own avatars that see the one with this id. */
  viewers(id: string): Promise<GatewayAvatar<State, Message, At, Rules>[]>;

  /** Returns a function that removes the listener. */
  on<Name extends keyof GatewayEvents>(
    event: Name,
    listener: (payload: GatewayEvents<State, Message, At, Rules>[Name]) => void,
  ): () => void;

  /** Takes all its avatars out of the world and closes the connection. Never rejects. */
  close(): Promise<void>;
}
