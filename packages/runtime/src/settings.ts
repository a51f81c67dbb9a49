import { ACCESS_SETTINGS } from './access-settings.ts';
import { ARBITER_SETTINGS } from './arbiter-settings.ts';
import { LOOKOUT_SETTINGS } from './lookout-settings.ts';
import { OBJECT_SETTINGS } from './object-settings.ts';
import { PROCESS_SETTINGS } from './process-settings.ts';
import { REACH_SETTINGS } from './reach-settings.ts';
import { SIMULATOR_SETTINGS } from './simulator-settings.ts';
import type { ValueKind } from './value-kinds.ts';
import { WORLD_SETTINGS } from './world-settings.ts';

/** The one declaration of each setting: flag, variable, default, validation, help and reference row come from it. */
export const SETTINGS = {
  ...PROCESS_SETTINGS,
  ...WORLD_SETTINGS,
  ...REACH_SETTINGS,
  ...LOOKOUT_SETTINGS,
  ...OBJECT_SETTINGS,
  ...ARBITER_SETTINGS,
  ...SIMULATOR_SETTINGS,
  ...ACCESS_SETTINGS,
} as const;

type Declared = typeof SETTINGS;
export type SettingKey = keyof Declared;
type ValueOf<Key extends SettingKey> = Declared[Key]['kind'] extends ValueKind<infer Value> ? Value : never;
type Defaulted = { [Key in SettingKey]: Declared[Key] extends { default: unknown } ? Key : never }[SettingKey];

export type Settings = { readonly [Key in Defaulted]: ValueOf<Key> } & {
  readonly [Key in Exclude<SettingKey, Defaulted>]?: ValueOf<Key>;
};
