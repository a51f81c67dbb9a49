import type { ValueKind } from './value-kinds.ts';

export const FLEET_ROLES = ['allocator', 'proxy', 'dispatcher', 'shard', 'arbiter', 'simulator'] as const;
export const ROLE_NAMES = ['dev', ...FLEET_ROLES] as const;

/** A command that takes settings: one role of a fleet, or `dev`, which is all of them. */
export type RoleName = (typeof ROLE_NAMES)[number];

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
