import type { Extension } from '../extension.ts';
import type { ShardState } from '../shard-state.ts';
import { Cameras } from './cameras.ts';
import { CensusTaker } from './census-taker.ts';

/** Cameras and the far crowd. */
export function createLookouts(shard: ShardState): Extension[] {
  return [new Cameras(shard), new CensusTaker(shard)];
}
