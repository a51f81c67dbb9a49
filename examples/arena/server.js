// Starts a world with the game's rules, runs what no player triggers, and serves the page.
import { randomBytes } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { createApiClient } from 'kiwano/server';
import { startWorld } from '../shared/host.js';
import { keepFog } from './fog.js';
import { keepArena, keepDungeons } from './places.js';
import { servePage } from './serve-page.js';

const FLAGS = {
  rules: fileURLToPath(new URL('rules/index.js', import.meta.url)),
  'tick-hz': 20,
  // Up to 33 players all see each other, fog aside, however many monsters stand between them.
  'near-count': 32,
  events: true,
};

const apiKey = randomBytes(24).toString('hex');
let url;
// The page's port is opened first, so that a taken port is told at once.
const page = await servePage(() => url);
const flags = Object.entries(FLAGS).map(([name, value]) => (value === true ? `--${name}` : `--${name}=${value}`));
url = await startWorld(flags, { KIWANO_API_KEY: apiKey });

const world = { url, apiKey, api: createApiClient(url, { apiKey }) };
keepFog(world);
keepDungeons(world);
await keepArena(world, { monsters: process.env.MONSTERS !== '0' });

console.log(`The game is at ${page}`);
console.log(`Its live map is at ${url}/#key=${apiKey}`);
