import type { Extension, Zone } from '../extension.ts';
import type { ShardState } from '../shard-state.ts';

/** Cameras and the far crowd. */
export function createLookouts(_shard: ShardState, _zone: Zone): Extension[] {
  return [];
}
