import type { ApiClient, GameTypes, Rules } from '@kiwano/server';

/** Any setting of `kiwano dev`, in camel case. Those listed here are the usual ones. */
export interface WorldOptions<Game = GameTypes> {
  /** The rules themselves, or their file. A relative path starts at the working directory. */
  rules?: Rules<Game> | string | URL;
  /** Lets anyone join. Otherwise a client needs a token. */
  anonymous?: boolean;
  events?: boolean;
  geometry?: 'plane' | 'sphere';
  tickHz?: number;
  /** The default is 2. */
  shards?: number;
  /** The default is 2. */
  proxies?: number;
  /** The default is `silent`. */
  logLevel?: 'debug' | 'info' | 'warn' | 'error' | 'silent';
  [setting: string]: unknown;
}

/** Rules find all of them in `avatar.claims`. */
export interface TokenClaims {
  /** The avatar's id. */
  sub: string;
  grants?: readonly ('gateway' | 'spectator' | 'featured' | 'roaming')[];
  groups?: readonly string[];
  space?: string;
  spaces?: readonly string[];
  trusted?: unknown;
  [claim: string]: unknown;
}

export interface TestWorld<Game = GameTypes> {
  /** For `connect` of the SDK. */
  readonly url: string;
  readonly apiKey: string;
  readonly api: ApiClient<Game>;
  /** Signs a token that this world accepts for an hour. */
  token(claims: TokenClaims): Promise<string>;
  /** Resolves once a whole tick has passed, so that what clients have sent so far shows in their neighbors' views. */
  nextTick(): Promise<void>;
  /** Closes every connection. It may be called again. */
  stop(): Promise<void>;
}
