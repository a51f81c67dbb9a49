import type { Setting } from './setting.ts';
import { integer } from './value-kinds.ts';
import { distance } from './world-settings.ts';

const roles = ['dev', 'proxy'] as const;

/** Who can be seen and addressed beyond the neighbors. */
export const REACH_SETTINGS = {
  maxFeatured: {
    kind: integer(0, 256),
    default: 32,
    roles,
    help: 'Featured avatars in the world. One more gets the error overloaded',
  },
  placeReach: {
    kind: distance,
    roles,
    help: 'How far from itself an avatar may address a place. Unset, only trusted senders may',
  },
} as const satisfies Record<string, Setting>;
