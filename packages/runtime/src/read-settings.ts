import { UsageError } from './errors.ts';
import type { RoleName, Setting } from './setting.ts';
import { SETTINGS, type SettingKey, type Settings } from './settings.ts';

export interface NamedSetting extends Setting {
  key: SettingKey;
  flag: string;
  variable: string;
}

export const ALL_SETTINGS: readonly NamedSetting[] = Object.entries<Setting>(SETTINGS).map(([key, setting]) => {
  const words = key.split(/(?=[A-Z])/);
  return {
    ...setting,
    key: key as SettingKey,
    flag: `--${words.join('-').toLowerCase()}`,
    variable: `KIWANO_${words.join('_').toUpperCase()}`,
  };
});

export function settingsOf(role: RoleName): NamedSetting[] {
  return ALL_SETTINGS.filter(({ roles }) => roles.includes(role));
}

export function defaultFor(setting: Setting, role: RoleName): unknown {
  return setting.roleDefaults?.[role] ?? setting.default;
}

export function defaultSettings(role: RoleName): Settings {
  return Object.fromEntries(ALL_SETTINGS.map((setting) => [setting.key, defaultFor(setting, role)])) as Settings;
}

function parse(setting: Setting, role: RoleName, name: string, text: string): unknown {
  const refusal = setting.refuse?.(text, role);
  if (refusal) throw new UsageError(`${name} ${refusal}`);
  const value = setting.kind.parse(text);
  if (value !== undefined) return value;
  const shown = setting.secret ? '' : `, not ${JSON.stringify(text)}`;
  throw new UsageError(`${name} must be ${setting.kind.expected}${shown}`);
}

/**
 * A flag beats a variable, which beats the default. Settings that the role has no use for keep their
 * defaults, so that one environment can serve a whole fleet.
 */
export function readSettings(
  role: RoleName,
  flags: Partial<Record<SettingKey, string | number | boolean>>,
  env: Record<string, string | undefined> = {},
): Settings {
  const settings: Record<string, unknown> = defaultSettings(role);
  for (const setting of settingsOf(role)) {
    const { key, flag, variable } = setting;
    // Deployment templates render what is unset as an empty variable.
    const inherited = env[variable] || undefined;
    if (flags[key] !== undefined) settings[key] = parse(setting, role, flag, String(flags[key]));
    else if (inherited !== undefined) settings[key] = parse(setting, role, `${variable} (${flag})`, inherited);
    else if (setting.required?.includes(role))
      throw new UsageError(`${flag} (or ${variable}) is required: ${setting.kind.expected}`);
  }
  for (const { conflict } of settingsOf(role)) {
    const problem = conflict?.(settings, role);
    if (problem) throw new UsageError(problem);
  }
  return settings as Settings;
}
