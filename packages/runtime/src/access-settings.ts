import type { Setting } from './setting.ts';
import { integer, text, toggle } from './value-kinds.ts';

/** Who may come in, and what they may do. */
export const ACCESS_SETTINGS = {
  anonymous: {
    kind: toggle,
    default: false,
    roleDefaults: { dev: true },
    roles: ['dev', 'proxy'],
    help: 'Lets anyone join without a token. This version checks no tokens, so every world is anonymous',
  },
  apiKey: {
    kind: text('key', 'printable ASCII without spaces', (given) => /^[!-~]+$/.test(given)),
    secret: true,
    roles: ['dev', 'allocator'],
    help: 'Bearer key of /v1/fleet. Unset, an allocator answers 401 there, and dev makes one up',
  },
  resumeGraceMs: {
    kind: integer(0, 600_000),
    default: 10_000,
    roles: ['dev', 'proxy', 'shard'],
    help: 'How long an avatar outlives a broken connection',
  },
} as const satisfies Record<string, Setting>;
