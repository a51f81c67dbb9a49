import { LIMIT_SETTINGS } from './limit-settings.ts';
import type { Setting } from './setting.ts';
import { integer, text, toggle } from './value-kinds.ts';

const roles = ['dev', 'proxy'] as const;

/** One token is enough to guess a short secret offline. A stray line break would make every token wrong. */
const jwtSecret = text('secret', 'at least 32 characters, with no space or line break at either end', (given) =>
  /^\S.{30,}\S$/s.test(given),
);
const claimValue = text('text', 'text with no space or line break at either end', (given) => /^\S(.*\S)?$/.test(given));

const isOrigin = (given: string): boolean =>
  /^[a-z][a-z\d+.-]*:\/\/(\*\.)?[^\s/*?#@]+\/?$/i.test(given.trim()) && URL.canParse(given.replace('*.', ''));

function accessConflict(settings: Readonly<Record<string, unknown>>, role: string): string | undefined {
  const { anonymous, jwtSecret, jwtSecretPrevious, jwksUrl, jwtIssuer, jwtAudience } = settings;
  const keys = jwtSecret ? '--jwt-secret' : jwksUrl ? '--jwks-url' : undefined;
  if (anonymous && keys) return `--anonymous cannot stand beside ${keys}: either tokens are required or they are not`;
  if (jwtSecretPrevious && !jwtSecret) return '--jwt-secret-previous needs --jwt-secret';
  if (keys) return undefined;
  if (jwtIssuer || jwtAudience) return `--jwt-${jwtIssuer ? 'issuer' : 'audience'} needs --jwt-secret or --jwks-url`;
  return (anonymous ?? role === 'dev') ? undefined : 'say who may join, with --jwt-secret, --jwks-url or --anonymous';
}

/** Who may come in, and what they may do. */
export const ACCESS_SETTINGS = {
  anonymous: {
    kind: toggle,
    roles,
    help: 'Lets anyone join without a token. dev does so unless it has --jwt-secret or --jwks-url',
    conflict: accessConflict,
  },
  jwtSecret: {
    kind: jwtSecret,
    secret: true,
    roles,
    help: 'Requires tokens, and accepts those signed with this secret',
  },
  jwtSecretPrevious: {
    kind: jwtSecret,
    secret: true,
    roles,
    help: 'A second secret that is accepted, while --jwt-secret is being changed',
  },
  jwksUrl: {
    kind: text(
      'url',
      'an http:// or https:// URL without a password',
      (given) => /^https?:\/\/[^\s/@]+(\/\S*)?$/.test(given) && URL.canParse(given),
    ),
    secret: true,
    roles,
    help: 'Requires tokens, and accepts those signed with a key that is published here',
  },
  jwtIssuer: { kind: claimValue, roles, help: "What a token's iss must be" },
  jwtAudience: {
    kind: claimValue,
    roles,
    help: "What a token's aud must be or include. Unset, a token of --jwks-url that has an aud is refused",
  },
  jwtIdClaim: {
    kind: claimValue,
    default: 'sub',
    roles,
    help: "The claim that holds the avatar's id. Dots lead into nested claims",
  },
  jwtGrantsClaim: { kind: claimValue, default: 'grants', roles, help: "The claim that holds a token's grants" },
  jwtGroupsClaim: { kind: claimValue, default: 'groups', roles, help: "The claim that holds the avatar's groups" },
  jwtGroupsPrefix: {
    kind: claimValue,
    roles,
    help: 'Only the groups that begin with this count, and it is cut from their names',
  },
  allowedOrigins: {
    kind: text('origins', 'origins with commas between, such as https://example.com,https://*.example.com', (given) =>
      given.split(',').every(isOrigin),
    ),
    roles,
    help: 'The web pages that may open a WebSocket. Unset, any may',
  },
  apiKey: {
    kind: text('key', 'printable ASCII without spaces', (given) => /^[!-~]+$/.test(given)),
    secret: true,
    roles: ['dev', 'allocator', 'proxy'],
    help: 'Bearer key of the server API and the live map, which a proxy also takes in place of a token. Unset, none is accepted, but dev makes one up',
  },
  resumeGraceMs: {
    kind: integer(0, 600_000),
    default: 10_000,
    roles: ['dev', 'proxy', 'shard'],
    help: 'How long an avatar outlives a broken connection',
  },
  ...LIMIT_SETTINGS,
} as const satisfies Record<string, Setting>;
