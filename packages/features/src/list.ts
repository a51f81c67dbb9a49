import { ACTORS } from './actors/index.ts';
import { ADMIN } from './admin/index.ts';
import { ARBITERS } from './arbiters/index.ts';
import { CAMERAS } from './cameras/index.ts';
import { DENSITY } from './density/index.ts';
import { EVENTS } from './events/index.ts';
import type { Feature } from './feature.ts';
import { FEATURED } from './featured/index.ts';
import { GATEWAY } from './gateway/index.ts';
import { MESSAGING } from './messaging/index.ts';
import { OBJECTS } from './objects/index.ts';
import { RULES } from './rules/index.ts';
import { SIGHT } from './sight/index.ts';
import { SPACES } from './spaces/index.ts';

/** Every feature. The services, the CLI and the fault simulator know them only through this list. */
export const FEATURES: readonly Feature[] = [
  GATEWAY,
  EVENTS,
  SPACES,
  SIGHT,
  MESSAGING,
  FEATURED,
  CAMERAS,
  DENSITY,
  OBJECTS,
  ARBITERS,
  ACTORS,
  ADMIN,
  RULES,
];
