import { ACCESS_SETTINGS } from './access-settings.ts';
import { PROCESS_SETTINGS } from './process-settings.ts';
import type { ValuesOf } from './setting.ts';
import { WORLD_SETTINGS } from './world-settings.ts';

/** The one declaration of each setting: flag, variable, default, validation, help and reference row come from it. */
export const CORE_DECLARATIONS = { ...PROCESS_SETTINGS, ...WORLD_SETTINGS, ...ACCESS_SETTINGS } as const;

/** A feature adds its own to this interface, in its `settings.ts`. */
export interface Settings extends ValuesOf<typeof CORE_DECLARATIONS> {}
