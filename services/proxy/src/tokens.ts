import { createHash, timingSafeEqual } from 'node:crypto';
import { about, checkCapacity, checkId, LIMITS } from '@kiwano/protocol';
import type { Logger, Settings } from '@kiwano/runtime';
import { decodeProtectedHeader, errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify, SignJWT } from 'jose';
import { KeysUnavailableError, publishedKeys } from './published-keys.ts';

export const GRANTS = ['gateway', 'spectator', 'featured', 'roaming'] as const;
export type Grant = (typeof GRANTS)[number];

/** What a token proves. */
export interface Pass {
  /** Absent for the API key, which may be any avatar. */
  id: string | undefined;
  grants: readonly Grant[];
  groups: readonly string[];
  /** The most that its holder may claim. */
  capacity?: number;
}

/** A reason fits a close frame, and repeats nothing of the token. In an anonymous world there may be no pass. */
export type Verdict = { pass: Pass | undefined } | { refused: string } | { unavailable: string };

type TokenSettings = Pick<
  Settings,
  'jwtSecret' | 'jwtSecretPrevious' | 'jwksUrl' | 'jwtIssuer' | 'jwtAudience' | 'apiKey'
>;
type Key = Uint8Array | JWTVerifyGetKey;

/** For `nbf` alone: a token must work as soon as it is made, even if its maker's clock is ahead. */
const CLOCK_TOLERANCE_SECONDS = 30;

const KEY_HOLDER: Pass = { id: undefined, grants: GRANTS, groups: [] };
const EXPIRED = 'the token has expired';

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
const isTextList = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

/** Decides who a client is, from what it shows as its token. */
export class Tokens {
  readonly #settings: TokenSettings;
  readonly #secrets: Key[];
  readonly #published: Key[];
  readonly #apiKeyDigest: Buffer | undefined;

  constructor(settings: TokenSettings, log: Logger) {
    const { jwtSecret, jwtSecretPrevious, jwksUrl, apiKey } = settings;
    this.#settings = settings;
    this.#secrets = [jwtSecret, jwtSecretPrevious].flatMap((secret) => (secret ? [Buffer.from(secret)] : []));
    this.#published = jwksUrl ? [publishedKeys(jwksUrl, log)] : [];
    this.#apiKeyDigest = apiKey ? digest(apiKey) : undefined;
  }

  /** Never rejects. */
  async check(token: string | undefined): Promise<Verdict> {
    if (token && this.#apiKeyDigest && timingSafeEqual(digest(token), this.#apiKeyDigest)) return { pass: KEY_HOLDER };
    if (this.#secrets.length + this.#published.length === 0) return { pass: undefined };
    if (!token) return { refused: 'this world requires a token' };
    try {
      // Each kind of key serves only its own algorithms, so a public key never passes for a secret.
      const keys = decodeProtectedHeader(token).alg?.startsWith('HS') ? this.#secrets : this.#published;
      return readClaims(await this.#verify(token, keys));
    } catch (error) {
      return error instanceof KeysUnavailableError ? { unavailable: error.message } : { refused: explain(error) };
    }
  }

  async #verify(token: string, keys: Iterable<Key> | AsyncIterable<unknown>): Promise<JWTPayload> {
    const { jwtIssuer: issuer, jwtAudience: audience } = this.#settings;
    const options = { issuer, audience, requiredClaims: ['exp', 'sub'], clockTolerance: CLOCK_TOLERANCE_SECONDS };
    for await (const key of keys) {
      try {
        return (await jwtVerify(token, key as JWTVerifyGetKey, options)).payload;
      } catch (error) {
        // A token without `kid` may fit several published keys, which the error lists.
        if (error instanceof errors.JWKSMultipleMatchingKeys) return this.#verify(token, error);
        if (!(error instanceof errors.JWSSignatureVerificationFailed)) throw error;
      }
    }
    throw new errors.JWSSignatureVerificationFailed();
  }
}

function readClaims({ sub, exp = 0, grants = [], groups = [], capacity }: JWTPayload): Verdict {
  if (exp * 1000 <= Date.now()) return { refused: EXPIRED };
  const problem = about('sub', checkId(sub, LIMITS)) ?? about('capacity', checkCapacity(capacity ?? 0));
  if (problem) return { refused: `the token's ${problem}` };
  if (!isTextList(grants) || !isTextList(groups))
    return { refused: "the token's grants and groups must be arrays of strings" };
  if (groups.length > LIMITS.groups || groups.some((group) => checkId(group, LIMITS)))
    return { refused: `the token may have ${LIMITS.groups} groups, of 1 to ${LIMITS.idCharacters} characters each` };
  const granted = GRANTS.filter((grant) => grants.includes(grant));
  return { pass: { id: sub, grants: granted, groups, capacity: capacity as number | undefined } };
}

function explain(error: unknown): string {
  if (error instanceof errors.JWTExpired) return EXPIRED;
  if (error instanceof errors.JWTClaimValidationFailed)
    return `the token's ${error.claim} is ${error.reason === 'missing' ? 'missing' : 'not accepted'}`;
  if (error instanceof errors.JWSSignatureVerificationFailed || error instanceof errors.JWKSNoMatchingKey)
    return 'the token is not signed with a key of this world';
  return 'the token is not a signed JWT';
}

/** Signs a token that proxies with these settings accept. */
export function mintToken(
  claims: { sub: string; grants?: readonly string[]; groups?: readonly string[]; capacity?: number },
  lifetimeSeconds: number,
  { jwtSecret, jwtIssuer, jwtAudience }: { jwtSecret: string; jwtIssuer?: string; jwtAudience?: string },
): Promise<string> {
  return new SignJWT({ ...claims, iss: jwtIssuer, aud: jwtAudience })
    .setProtectedHeader({ alg: 'HS256', typ: 'JWT' })
    .setIssuedAt()
    .setExpirationTime(`${lifetimeSeconds}s`)
    .sign(Buffer.from(jwtSecret));
}
