export { bindError, StartupError, UsageError } from './errors.ts';
export { type Clock, delay, ScopedClock, type Timer } from './pure/clock.ts';
export { invariant } from './pure/invariant.ts';
export type { Log } from './pure/log.ts';
export { type Meter, zeroCounts } from './pure/meter.ts';
export { type AddedRole, CORE_SETTINGS, defaultFor, type NamedSetting, SettingsCatalog } from './settings/catalog.ts';
export { MAX_NESTING } from './settings/limit-settings.ts';
export type { Declarations, RoleName, Setting, ValuesOf } from './settings/setting.ts';
export { CORE_DECLARATIONS, type Settings } from './settings/settings.ts';
export {
  filePath,
  integer,
  oneOf,
  positive,
  secretText,
  text,
  toggle,
  type ValueKind,
} from './settings/value-kinds.ts';
export { distance } from './settings/world-settings.ts';
