// Starts the world with its rules, and a web server for the page and its tokens.
import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { startWorld } from 'kiwano/server';
import { exitWith, listen } from '../shared/listen.js';
import { recordAttendance } from './attendance.js';
import { startBots } from './bots.js';
import { save } from './database.js';
import { logIn } from './login.js';
import { WALKING_SPEED } from './page/venue.js';
import rules from './rules.js';

const { WORLD_PORT = 7501, WORLD_URL, BOTS = 45, ICE_SERVERS = '[]' } = process.env;
const hostKey = process.env.HOST_KEY || randomBytes(16).toString('hex');
const iceServers = JSON.parse(ICE_SERVERS);
const MAX_LOGIN_BYTES = 1024;
const TYPES = { html: 'text/html', css: 'text/css', js: 'text/javascript', json: 'application/json' };
const SDK = new URL('client.browser.js', import.meta.resolve('kiwano/client'));

let world;

async function ticket(request) {
  if (!world) return [503, { error: 'The conference is starting. Try again in a moment.' }];
  if (!(request.headers['content-length'] <= MAX_LOGIN_BYTES)) return [413, { error: 'The request is too long.' }];
  const [status, { claims, error }] = await logIn(await json(request).catch(() => null), hostKey);
  return [status, error ? { error } : { url: WORLD_URL ?? world.url, token: await world.token(claims), iceServers }];
}

async function answer(request) {
  const path = request.url.split('?')[0];
  if (path === '/ticket') return ticket(request).then(([status, body]) => [status, 'json', JSON.stringify(body)]);
  const [name, type] = /^[a-z]+\.(html|css|js)$/.exec(path.slice(1) || 'index.html') ?? [];
  const file = name === 'kiwano.js' ? SDK : new URL(`page/${name}`, import.meta.url);
  const content = name && (await readFile(file).catch(() => undefined));
  return content ? [200, type, content] : [404, 'html', 'No such page.'];
}

const server = createServer((request, response) =>
  answer(request).then(
    ([status, type, body]) => response.writeHead(status, { 'content-type': `${TYPES[type]}; charset=utf-8` }).end(body),
    (error) => {
      console.error(error);
      response.writeHead(500).end();
    },
  ),
);
const page = `http://127.0.0.1:${await listen(server, 7500)}`;

world = await startWorld({
  rules,
  // The port stays the same after a restart, so the SDK finds its way back by itself.
  port: WORLD_PORT,
  events: true,
  nearCount: 40,
  maxSpeed: 1.5 * WALKING_SPEED,
  maxObjectsPerAvatar: 0,
  // Room for a person's lists in `private`, and for a speaker who sets up many calls at once.
  maxDataBytes: 16_384,
  sendBytesPerSecond: 65_536,
  logLevel: 'warn',
}).catch(({ message }) => exitWith(message.replace('--port', 'WORLD_PORT')));

const recording = recordAttendance(world.api);
for (const signal of ['SIGINT', 'SIGTERM'])
  process.on(signal, async () => {
    // This runs everybody's `leave` hook, which stores where they stood.
    await world.stop();
    await recording;
    save();
    process.exit();
  });
await startBots(world, Number(BOTS));

console.log(`The conference is at ${page}`);
console.log(`Its live map is at ${world.url}/#key=${world.apiKey}`);
console.log(`Enter as a host at ${page}/#host=${hostKey}`);
