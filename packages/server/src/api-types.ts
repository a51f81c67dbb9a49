import type { AvatarFields, GameTypes, PlaceOf, PoseOf, PositionOf, Stated } from './game.ts';

type SeenReason = 'neighbor' | 'near' | 'pinned' | 'featured' | 'lingering';
type UnseenReason = 'out_of_range' | 'edge_cut' | 'too_many_links' | 'other_space' | 'blocked' | 'hidden' | 'offline';

export type LeaveReason = 'left' | 'lost' | 'kicked' | 'banned' | 'replaced';

export type FoundAvatar<Game = GameTypes> = PoseOf<Game> & {
  id: string;
  space: string;
  state: Stated<Game, 'state'> | null;
  shard: string;
  proxy: string;
  view: (PositionOf<Game> & {
    id: string;
    hops: number | null;
    via: string | null;
    lingering: boolean;
    reason: SeenReason;
  })[];
};

export type Explanation = {
  sees: boolean;
  reason: SeenReason | UnseenReason;
  message: string;
  distance: number | null;
  hops: number | null;
  path: string[] | null;
  cutEdges?: { from: string; to: string }[];
  offline?: string[];
};

export type SpaceSettings = {
  k?: number;
  range?: number;
  near?: { count: number; radius?: number };
  maxAvatars?: number;
};

export type Space = SpaceSettings & {
  name: string;
  avatars: number;
};

export type StoredObject<Game = GameTypes> = PositionOf<Game> & {
  id: string;
  space?: string;
  state: unknown;
  version: number;
  readOnly?: true;
  expiresAt?: number;
};

export type Fleet = {
  shards: {
    id: string;
    address: string;
    status: 'idle' | 'active' | 'draining';
    hosted: number;
    outBorder: number;
    transfers: number;
  }[];
  proxies: { id: string; url: string; connections: number }[];
};

export type WorldEvent<Game = GameTypes> = PositionOf<Game> & {
  /** The avatar's id. */
  id: string;
  /** The same from a fresh join to its leave. */
  visit: string;
  /** In Unix milliseconds. */
  time: number;
  space: string;
} & (
    | { type: 'join' | 'travel' }
    | { type: 'leave'; reason: LeaveReason }
    | { type: 'custom'; name: string; data?: unknown }
  );

type ObjectName = { id: string; space?: string };
type ObjectWrite = ObjectName & { version: number; key?: string };
type Teleport<Game> = PoseOf<Game> & { id: string; space?: string };

/** One method per route. Each takes the route's fields, gives its reply, and rejects with an `ApiError`. */
export interface ServerApi<Game = GameTypes> {
  findAvatar(request: { id: string }): Promise<FoundAvatar<Game>>;
  /** Gives all the fields that the server has set. */
  patchAvatar(request: { id: string } & AvatarFields<Game>): Promise<{ id: string } & AvatarFields<Game>>;
  explain(request: { viewer: string; target: string }): Promise<Explanation>;
  teleport(request: Teleport<Game>): Promise<Teleport<Game>>;
  kick(request: { id: string; reason?: string }): Promise<{ id: string }>;
  ban(request: { id: string; seconds: number; reason?: string }): Promise<{ id: string }>;
  unban(request: { id: string }): Promise<{ id: string }>;
  /** To everybody, unless the request names an audience. */
  announce(request: {
    data: unknown;
    to?: string;
    group?: string;
    space?: string;
    place?: PlaceOf<Game>;
  }): Promise<{ avatars: number; missedProxies: string[] }>;

  findSpace(request: { name: string }): Promise<Space>;
  listSpaces(request?: { after?: string; limit?: number }): Promise<{ spaces: Space[]; next?: string }>;
  /** A setting that is left out stays as it is, and null gives it back to the flags. */
  putSpace(request: { name: string } & { [Name in keyof SpaceSettings]: SpaceSettings[Name] | null }): Promise<Space>;
  deleteSpace(request: { name: string }): Promise<{ name: string }>;

  getObject(request: ObjectName): Promise<StoredObject<Game>>;
  listObjects(
    request: PlaceOf<Game> & { space?: string },
  ): Promise<{ objects: StoredObject<Game>[]; truncated: boolean }>;
  /** `version` is the one to replace, and 0 creates. */
  putObject(
    request: ObjectWrite & PositionOf<Game> & { state?: unknown; readOnly?: boolean; ttlMs?: number | null },
  ): Promise<{ version: number }>;
  deleteObject(request: ObjectWrite): Promise<{ version: number }>;

  /** One page. It rejects with status 410 when `after` is no longer kept. */
  readEvents(request?: { after?: string; waitMs?: number }): Promise<{ events: WorldEvent<Game>[]; next: string }>;
  listFleet(): Promise<Fleet>;
}
