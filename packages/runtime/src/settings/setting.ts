import type { ValueKind } from './value-kinds.ts';

/** Stands for every role that a feature adds to the fleet. */
export const ADDED_ROLES = 'added roles';
export const FLEET_ROLES = ['allocator', 'proxy', 'dispatcher', 'shard', ADDED_ROLES] as const;
export const ROLE_NAMES = ['dev', ...FLEET_ROLES] as const;

/** A command that takes settings: one role of a fleet, or `dev`, which is all of them. */
export type RoleName = string;

export interface Setting<Value = unknown> {
  kind: ValueKind<Value>;
  help: string;
  roles: readonly RoleName[];
  default?: Value;
  roleDefaults?: Partial<Record<RoleName, Value>>;
  /** The roles that cannot do without it. */
  required?: readonly RoleName[];
  /** Its value is never repeated in a message. */
  secret?: boolean;
  /** Says why a role cannot take a value, where "must be …" would not. */
  refuse?(text: string, role: RoleName): string | undefined;
  /** Says, in a whole sentence, why a role cannot run with this setting beside the others. */
  conflict?(settings: Readonly<Record<string, unknown>>, role: RoleName): string | undefined;
}

export type Declarations = Record<string, Setting>;

type ValueOf<Declared extends Setting> = Declared['kind'] extends ValueKind<infer Value> ? Value : never;
type Defaulted<Declared> = {
  [Key in keyof Declared]: Declared[Key] extends { default: unknown } ? Key : never;
}[keyof Declared];

/** What a process has for these declarations. A setting without a default may be absent. */
export type ValuesOf<Declared extends Declarations> = {
  readonly [Key in Defaulted<Declared>]: ValueOf<Declared[Key]>;
} & {
  readonly [Key in Exclude<keyof Declared, Defaulted<Declared>>]?: ValueOf<Declared[Key]>;
};

export function flagNames(key: string): { flag: string; variable: string } {
  const words = key.split(/(?=[A-Z])/);
  return { flag: `--${words.join('-').toLowerCase()}`, variable: `KIWANO_${words.join('_').toUpperCase()}` };
}
