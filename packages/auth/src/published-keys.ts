import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '@kiwano/runtime/pure';
import type { JWTVerifyGetKey } from 'jose';
import * as errors from 'jose/errors';
import { createRemoteJWKSet, customFetch } from 'jose/jwks/remote';

/** The least time between two fetches, however many tokens name unknown keys. */
const COOLDOWN_MS = 1000;

/** Well within the time to join. */
const FETCH_TIMEOUT_MS = 3000;

/** A key that is withdrawn is accepted for at most this long. */
const CACHE_MS = 600_000;

/** These are the token's fault. Any other failure is the key server's. */
const TOKEN_FAULTS = [errors.JWKSNoMatchingKey, errors.JWKSMultipleMatchingKeys, errors.JOSENotSupported];

/** The token may well be good. */
export class KeysUnavailableError extends Error {
  override name = 'KeysUnavailableError';
  override message = 'the keys that sign tokens cannot be fetched now';
}

/** Finds a token's key in a JWKS, which is fetched again when a token names a new one. */
export function publishedKeys(url: string, log: Log): JWTVerifyGetKey {
  let fetchedAtMs = Number.NEGATIVE_INFINITY;
  let failedAtMs = Number.NEGATIVE_INFINITY;
  const remote = createRemoteJWKSet(new URL(url), {
    cooldownDuration: COOLDOWN_MS,
    timeoutDuration: FETCH_TIMEOUT_MS,
    cacheMaxAge: CACHE_MS,
    // jose has a cooldown only after a fetch that worked.
    [customFetch]: async (href: string, options: RequestInit): Promise<Response> => {
      if (failedAtMs > fetchedAtMs && performance.now() - fetchedAtMs < COOLDOWN_MS) throw new KeysUnavailableError();
      fetchedAtMs = performance.now();
      return fetch(href, options);
    },
  });
  const find: JWTVerifyGetKey = async (header, token) => {
    try {
      return await remote(header, token);
    } catch (error) {
      if (TOKEN_FAULTS.some((fault) => error instanceof fault)) throw error;
      // One line an outage, and without the URL, which may hold a key of its own.
      if (performance.now() - failedAtMs > CACHE_MS) log.warn({ cause: causeOf(error) }, 'cannot fetch --jwks-url');
      failedAtMs = performance.now();
      throw new KeysUnavailableError();
    }
  };

  return async (header, token) => {
    const { coolingDown } = remote;
    try {
      return await find(header, token);
    } catch (error) {
      if (!coolingDown || !(error instanceof errors.JWKSNoMatchingKey)) throw error;
      // The key may be newer than the last fetch, and a refusal is final. Timers can fire a little early.
      await sleep(COOLDOWN_MS + 10);
      return find(header, token);
    }
  };
}

function causeOf(error: unknown): string {
  if (error instanceof errors.JOSEError) return error.message;
  const { name, cause } = error as Error & { cause?: { code?: string } };
  return cause?.code ?? name;
}
