import type { Feature } from '../feature.ts';
import { FeaturedPlayers } from './proxy/featured-players.ts';
import { FEATURED_SETTINGS } from './settings.ts';
import { FeaturedAvatars } from './shard/featured-avatars.ts';

/** Performers, whom everybody sees and hears. */
export const FEATURED: Feature = {
  name: 'featured',
  settings: FEATURED_SETTINGS,
  shard: (core) => new FeaturedAvatars(core),
  proxy: (core) => new FeaturedPlayers(core),
};
