import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { mintToken } from '@kiwano/auth';
import { SETTINGS } from '@kiwano/features';
import { about, checkId, LIMITS } from '@kiwano/protocol';
import { type Settings, UsageError } from '@kiwano/runtime/pure';
import { createApiClient, type GameTypes } from '@kiwano/server';
import { startDevFleet } from './dev-fleet.ts';
import type { TestWorld, TokenClaims, WorldOptions } from './test-world-types.ts';

/** Two of each are enough to cross processes, and start soonest. */
const DEFAULTS = { port: 0, shards: 2, proxies: 2, logLevel: 'silent' };
const TOKEN_SECONDS = 3600;

/** On loopback a message crosses a socket in a few turns of the event loop, however busy the machine is. */
const DELIVERY_TURNS = 32;

async function letSocketsCatchUp(): Promise<void> {
  for (let turn = 0; turn < DELIVERY_TURNS; turn++) await nextTurn();
}

/** They pass the checks of the flags. The environment is not read, so a test is the same on every machine. */
function readSettings({ rules, ...options }: WorldOptions<never>): Settings {
  const known = new Set(SETTINGS.of('dev').map(({ key }) => key));
  const flags: Record<string, string | number> = { ...DEFAULTS };
  for (const [key, value] of Object.entries(options)) {
    if (!known.has(key)) throw new UsageError(`startWorld has no option ${JSON.stringify(key)}`);
    if (value !== undefined) flags[key] = String(value);
  }
  if (!options.anonymous && !options.jwksUrl) flags.jwtSecret ??= randomBytes(32).toString('base64url');
  const loaded = typeof rules === 'object' && rules !== null && !(rules instanceof URL);
  if (rules instanceof URL) flags.rules = fileURLToPath(rules);
  else if (typeof rules === 'string') flags.rules = rules;
  else if (!loaded && rules !== undefined) throw new UsageError('rules must be an object, or the path of a file');
  return { ...SETTINGS.read('dev', flags), ...(loaded && { rules }) };
}

export async function startWorld<Game extends GameTypes>(options: WorldOptions<Game>): Promise<TestWorld<Game>> {
  const settings = readSettings(options);
  const fleet = await startDevFleet(settings, { ownsProcess: false });
  const { url, apiKey } = fleet;
  const running = new AbortController();
  // Each request under way listens.
  setMaxListeners(0, running.signal);
  return {
    url,
    apiKey,
    api: createApiClient<Game>(url, { apiKey, signal: running.signal }),
    async token(claims: TokenClaims): Promise<string> {
      const { jwtSecret } = settings;
      if (!jwtSecret) throw new UsageError('this world has no secret to sign with: leave out anonymous and jwksUrl');
      const problem = about('sub', checkId(claims?.sub, LIMITS));
      if (problem) throw new UsageError(`the token's ${problem}`);
      return mintToken(claims, TOKEN_SECONDS, { ...settings, jwtSecret });
    },
    async nextTick(): Promise<void> {
      // The tick that is due may be too soon for what has just been sent, so a whole one must follow it.
      for (let tick = 0; tick < 2; tick++) {
        running.signal.throwIfAborted();
        await fleet.nextTick();
        await letSocketsCatchUp();
      }
    },
    async stop(): Promise<void> {
      running.abort(new Error('the world has stopped'));
      await fleet.stop();
      await letSocketsCatchUp();
    },
  };
}
