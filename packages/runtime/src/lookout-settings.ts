import type { Setting } from './setting.ts';
import { integer } from './value-kinds.ts';
import { distance } from './world-settings.ts';

const roles = ['dev', 'proxy'] as const;

/** Cameras and the far crowd. */
export const LOOKOUT_SETTINGS = {
  maxWatched: {
    kind: integer(1, 100_000),
    default: 2000,
    roles,
    help: "Avatars in a camera's view. With more in its area, it gets a stable sample",
  },
  maxCameras: {
    kind: integer(1, 100_000),
    default: 256,
    roles,
    help: 'Cameras on one proxy',
  },
  densityCell: {
    kind: distance,
    default: 10,
    roles,
    help: 'The smallest cell in which the far crowd is counted',
  },
} as const satisfies Record<string, Setting>;
