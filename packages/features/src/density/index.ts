import type { Feature } from '../feature.ts';
import { DensityRequests } from './proxy/density-requests.ts';
import { DENSITY_SETTINGS } from './settings.ts';
import { DensityCounter } from './shard/density-counter.ts';

/** The far crowd, as counts in a grid. */
export const DENSITY: Feature = {
  name: 'density',
  settings: DENSITY_SETTINGS,
  shard: (core) => new DensityCounter(core),
  proxy: (core) => new DensityRequests(core),
};
