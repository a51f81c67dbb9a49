import { createHash, timingSafeEqual } from 'node:crypto';
import type { Log, Settings } from '@kiwano/runtime/pure';
import type { JWTPayload, JWTVerifyGetKey } from 'jose';
import { decodeProtectedHeader } from 'jose/decode/protected_header';
import * as errors from 'jose/errors';
import { SignJWT } from 'jose/jwt/sign';
import { jwtVerify } from 'jose/jwt/verify';
import { KeysUnavailableError, publishedKeys } from './published-keys.ts';
import {
  type ClaimSettings,
  type Claims,
  GRANTS,
  type Pass,
  readClaims,
  type TokenChecker,
  type TokenVerdict,
  writeClaims,
} from './token-claims.ts';

type TokenSettings = Pick<
  Settings,
  'jwtSecret' | 'jwtSecretPrevious' | 'jwksUrl' | 'jwtIssuer' | 'jwtAudience' | 'apiKey'
> &
  ClaimSettings;
type Key = Uint8Array | JWTVerifyGetKey;

/** For `nbf` alone: a token must work as soon as it is made, even if its maker's clock is ahead. */
const CLOCK_TOLERANCE_SECONDS = 30;

const KEY_HOLDER: Pass = { id: undefined, grants: GRANTS, groups: [] };
const EXPIRED = 'the token has expired';
const UNEXPECTED_AUDIENCE =
  "the token's aud is not accepted: it names an audience, and this world has no --jwt-audience";

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Decides who a client is, from what it shows as its token. */
export class Tokens implements TokenChecker {
  readonly #settings: TokenSettings;
  readonly #secrets: Key[];
  readonly #published: Key[];
  readonly #apiKeyDigest: Buffer | undefined;
  readonly #log: Log;
  #warnedOfAudience = false;

  constructor(settings: TokenSettings, log: Log) {
    const { jwtSecret, jwtSecretPrevious, jwksUrl, apiKey } = settings;
    this.#settings = settings;
    this.#log = log;
    this.#secrets = [jwtSecret, jwtSecretPrevious].flatMap((secret) => (secret ? [Buffer.from(secret)] : []));
    this.#published = jwksUrl ? [publishedKeys(jwksUrl, log)] : [];
    this.#apiKeyDigest = apiKey ? digest(apiKey) : undefined;
  }

  async check(token: string | undefined): Promise<TokenVerdict> {
    if (token && this.#apiKeyDigest && timingSafeEqual(digest(token), this.#apiKeyDigest)) return { pass: KEY_HOLDER };
    if (this.#secrets.length + this.#published.length === 0) return { pass: undefined };
    if (!token) return { refused: 'this world requires a token' };
    try {
      // Each kind of key serves only its own algorithms, so a public key never passes for a secret.
      const keys = decodeProtectedHeader(token).alg?.startsWith('HS') ? this.#secrets : this.#published;
      return this.#read(await this.#verify(token, keys), keys === this.#published);
    } catch (error) {
      return error instanceof KeysUnavailableError ? { unavailable: error.message } : { refused: explain(error) };
    }
  }

  #read(payload: JWTPayload, byPublishedKey: boolean): TokenVerdict {
    if ((payload.exp ?? 0) * 1000 <= Date.now()) return { refused: EXPIRED };
    // RFC 7519, 4.1.3: a provider's keys also sign for other services. Some signers write an empty `aud` for none.
    const forOthers = byPublishedKey && !this.#settings.jwtAudience && [payload.aud].flat().some(Boolean);
    if (!forOthers) return readClaims(payload, this.#settings);
    if (!this.#warnedOfAudience)
      this.#log.warn('refusing tokens that have an aud: if they are meant for this world, set --jwt-audience');
    this.#warnedOfAudience = true;
    return { refused: UNEXPECTED_AUDIENCE };
  }

  async #verify(token: string, keys: Iterable<Key> | AsyncIterable<unknown>): Promise<JWTPayload> {
    const { jwtIssuer: issuer, jwtAudience: audience } = this.#settings;
    const options = { issuer, audience, requiredClaims: ['exp'], clockTolerance: CLOCK_TOLERANCE_SECONDS };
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

function explain(error: unknown): string {
  if (error instanceof errors.JWTExpired) return EXPIRED;
  if (error instanceof errors.JWTClaimValidationFailed) {
    const hint = { aud: ': see --jwt-audience', iss: ': see --jwt-issuer' }[error.claim] ?? '';
    return `the token's ${error.claim} is ${error.reason === 'missing' ? 'missing' : 'not accepted'}${hint}`;
  }
  if (error instanceof errors.JWSSignatureVerificationFailed || error instanceof errors.JWKSNoMatchingKey)
    return 'the token is not signed with a key of this world';
  return 'the token is not a signed JWT';
}

/** Signs a token that proxies with these settings accept. */
export function mintToken(
  claims: Claims,
  lifetimeSeconds: number,
  {
    jwtSecret,
    jwtIssuer,
    jwtAudience,
    ...names
  }: { jwtSecret: string; jwtIssuer?: string; jwtAudience?: string } & ClaimSettings,
): Promise<string> {
  return new SignJWT({ ...writeClaims(claims, names), iss: jwtIssuer, aud: jwtAudience })
    .setProtectedHeader({ alg: 'HS256', typ: 'JWT' })
    .setIssuedAt()
    .setExpirationTime(`${lifetimeSeconds}s`)
    .sign(Buffer.from(jwtSecret));
}
