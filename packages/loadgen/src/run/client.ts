import type { Avatar } from '@kiwano/client';
import type { Geometry, Position } from '@kiwano/protocol';

/** Enough to ride out a deploy or a crashed proxy. A fleet that stays away ends the run. */
export const RECONNECT_TIMEOUT_MS = 10_000;

export type Codec = 'binary' | 'json';

/** What a run needs of an avatar, whether it has a socket of its own or shares a gateway. */
export interface Client extends Pick<Avatar, 'id' | 'space' | 'world' | 'bytesReceived' | 'leave'> {
  readonly neighbors: ReadonlyMap<string, Position>;
  move(to: Position): void;
}

/** How a crowd reaches its world. */
export interface WorldAccess {
  /** An allocator, or without `apiKey` also a proxy. */
  url: string;
  apiKey?: string;
  geometry?: Geometry;
  codec: Codec;
  /** The space that an avatar joins. Unset, `default`. */
  spaceOf?(id: string): string | undefined;
}
