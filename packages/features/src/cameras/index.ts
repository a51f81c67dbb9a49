import type { Feature } from '../feature.ts';
import { Cameras } from './proxy/cameras.ts';
import { CAMERA_SETTINGS } from './settings.ts';
import { ShardCameras } from './shard/shard-cameras.ts';

/** Connections without an avatar that watch an area. */
export const CAMERAS: Feature = {
  name: 'cameras',
  settings: CAMERA_SETTINGS,
  shard: (core) => new ShardCameras(core),
  proxy: (core) => new Cameras(core),
};
