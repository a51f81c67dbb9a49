import { UsageError } from '../errors.ts';
import { ADDED_ROLES, type Declarations, flagNames, ROLE_NAMES, type RoleName, type Setting } from './setting.ts';
import { CORE_DECLARATIONS, type Settings } from './settings.ts';

export interface NamedSetting extends Setting {
  key: string;
  flag: string;
  variable: string;
}

/** A role that a feature adds, with the keys of further core settings that it takes. */
export interface AddedRole {
  name: string;
  alsoTakes?: readonly string[];
}

export function defaultFor(setting: Setting, role: RoleName): unknown {
  return setting.roleDefaults?.[role] ?? setting.default;
}

function parse(setting: Setting, role: RoleName, name: string, text: string): unknown {
  const refusal = setting.refuse?.(text, role);
  if (refusal) throw new UsageError(`${name} ${refusal}`);
  const value = setting.kind.parse(text);
  if (value !== undefined) return value;
  const shown = setting.secret ? '' : `, not ${JSON.stringify(text)}`;
  throw new UsageError(`${name} must be ${setting.kind.expected}${shown}`);
}

/** A list of settings with their flags and variables, and the way to read them. */
export class SettingsCatalog {
  readonly all: readonly NamedSetting[];
  readonly roles: readonly RoleName[];

  constructor(declarations: Declarations, added: readonly AddedRole[] = []) {
    const spelledOut = (roles: readonly RoleName[]): RoleName[] =>
      roles.flatMap((role) => (role === ADDED_ROLES ? added.map(({ name }) => name) : role));
    this.roles = spelledOut(ROLE_NAMES);
    this.all = Object.entries(declarations).map(([key, setting]) => ({
      ...setting,
      ...flagNames(key),
      key,
      roles: [
        ...spelledOut(setting.roles),
        ...added.filter(({ alsoTakes }) => alsoTakes?.includes(key)).map(({ name }) => name),
      ],
      required: setting.required && spelledOut(setting.required),
    }));
  }

  of(role: RoleName): NamedSetting[] {
    return this.all.filter(({ roles }) => roles.includes(role));
  }

  defaults(role: RoleName): Settings {
    return Object.fromEntries(
      this.all.map((setting) => [setting.key, defaultFor(setting, role)]),
    ) as unknown as Settings;
  }

  /**
   * A flag beats a variable, which beats the default. Settings that the role has no use for keep their
   * defaults, so that one environment can serve a whole fleet.
   */
  read(
    role: RoleName,
    flags: Record<string, string | number | boolean | undefined>,
    env: Record<string, string | undefined> = {},
  ): Settings {
    const settings: Record<string, unknown> = { ...this.defaults(role) };
    for (const setting of this.of(role)) {
      const { key, flag, variable } = setting;
      // Deployment templates render what is unset as an empty variable.
      const inherited = env[variable] || undefined;
      if (flags[key] !== undefined) settings[key] = parse(setting, role, flag, String(flags[key]));
      else if (inherited !== undefined) settings[key] = parse(setting, role, `${variable} (${flag})`, inherited);
      else if (setting.required?.includes(role))
        throw new UsageError(`${flag} (or ${variable}) is required: ${setting.kind.expected}`);
    }
    for (const { conflict } of this.of(role)) {
      const problem = conflict?.(settings, role);
      if (problem) throw new UsageError(problem);
    }
    return settings as unknown as Settings;
  }
}

/** Without those of the features. */
export const CORE_SETTINGS: SettingsCatalog = new SettingsCatalog(CORE_DECLARATIONS);
