import type { Feature } from '../feature.ts';
import { ProxySight } from './proxy/proxy-sight.ts';
import { ShardSight } from './shard/shard-sight.ts';

/** Pins, blocks and `visibleTo`: the app's say in single views. */
export const SIGHT: Feature = {
  name: 'sight',
  shard: (core) => new ShardSight(core),
  proxy: (core) => new ProxySight(core),
};
