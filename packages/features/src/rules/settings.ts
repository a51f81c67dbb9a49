import { filePath, integer, type Setting, secretText, text, type ValueKind, type ValuesOf } from '@kiwano/runtime/pure';
import { HOOK_LIMIT_MS } from './limits.ts';

const roles = ['dev', 'proxy'] as const;

/** A flag names a file. A fleet that is started from code may be given the rules themselves. */
const rulesOrPath: ValueKind<string | object> = filePath;

/** The standard asks for 24 to 64 random bytes. */
const isSecret = (given: string): boolean =>
  /^(whsec_)?([A-Za-z0-9+/]{4}){8,}([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/.test(given);

function isBackendUrl(given: string): boolean {
  return /^https?:\/\/[^\s@/]+(\/\S*)?$/.test(given) && URL.canParse(given);
}

export const RULE_SETTINGS = {
  rules: {
    kind: rulesOrPath,
    roles,
    help: "A JavaScript or TypeScript module whose default export is the game's rules",
  },
  inputsPerSecond: {
    kind: integer(1, 1000),
    default: 60,
    roles,
    help: 'Inputs of one client that the rules get in a second. Further ones wait',
  },
  backendUrl: {
    kind: text('url', 'an http:// or https:// URL without a user or password', isBackendUrl),
    roles,
    help: 'Where to post each join, and each call that no rule handles',
    conflict: ({ backendUrl, backendSecret }) =>
      backendUrl !== undefined && backendSecret === undefined
        ? '--backend-url needs --backend-secret, with which its requests are signed'
        : undefined,
  },
  backendSecret: {
    kind: {
      placeholder: 'secret',
      expected: 'at least 24 bytes in base64, with or without whsec_ in front',
      parse(given: string): string | undefined {
        const secret = secretText.parse(given);
        return secret && isSecret(secret) ? secret : undefined;
      },
    },
    roles,
    secret: true,
    help: 'Signs the requests to --backend-url, as Standard Webhooks says',
  },
  backendTimeoutMs: {
    kind: integer(1, HOOK_LIMIT_MS),
    default: 2000,
    roles,
    help: 'How long the backend has for an answer, before the join or call is refused',
  },
} as const satisfies Record<string, Setting>;

declare module '@kiwano/runtime/settings' {
  interface Settings extends ValuesOf<typeof RULE_SETTINGS> {}
}
