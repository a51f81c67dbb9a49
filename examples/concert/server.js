// Starts a world, puts the show in it, serves the page, and sells tickets: tokens that name a fan and a team.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { SignJWT } from 'jose';
import { startShow, TEAMS } from './show.js';

const { PORT = 7500, FANS = 1500 } = process.env;
const [secret, apiKey] = [randomBytes(24).toString('hex'), randomBytes(24).toString('hex')];
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

const FILES = new Map([
  ['/', ['page/index.html', 'text/html']],
  ['/style.css', ['page/style.css', 'text/css']],
  ['/fan.js', ['page/fan.js', 'text/javascript']],
  ['/draw.js', ['page/draw.js', 'text/javascript']],
  ['/kiwano.js', ['../../dist/client.browser.js', 'text/javascript']],
]);

const mint = (claims) =>
  new SignJWT(claims).setProtectedHeader({ alg: 'HS256' }).setExpirationTime('12h').sign(Buffer.from(secret));

async function startWorld() {
  const env = { ...process.env, KIWANO_JWT_SECRET: secret, KIWANO_API_KEY: apiKey };
  const flags = ['dev', '--port', '0', '--shards', '2', '--split-at', '1000', '--density-cell', '4'];
  const world = spawn(process.execPath, [beside('../../dist/kiwano.js'), ...flags], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  world.on('exit', (code) => process.exit(code ?? 1));
  process.on('exit', () => world.kill());
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit());
  return new Promise((resolve) => {
    createInterface(world.stdout).on('line', (line) => line.includes('Connect to') && resolve(line.split(' ').at(-1)));
  });
}

/** A real box office would check a login here. The tail of the id lets two fans share a name. */
async function sellTicket(query) {
  const [name, team] = [query.get('name')?.trim(), query.get('team')];
  if (!name || name.length > 24 || /\p{Cc}/u.test(name) || !TEAMS.includes(team))
    return [400, { error: 'Give a name of up to 24 letters, and choose a team.' }];
  return [200, { url, token: await mint({ sub: `${name}#${randomBytes(4).toString('hex')}`, groups: [team] }) }];
}

async function answer(request) {
  const { pathname, searchParams } = new URL(`http://localhost${request.url}`);
  const [file, type] = FILES.get(pathname) ?? [];
  if (file) return [200, type, await readFile(beside(file))];
  const [status, body] = pathname === '/ticket' ? await sellTicket(searchParams) : [404, { error: 'No such page.' }];
  return [status, 'application/json', JSON.stringify(body)];
}

const url = await startWorld();
await startShow(url, mint, Number(FANS));

const server = createServer((request, response) =>
  answer(request).then(
    ([status, type, body]) => response.writeHead(status, { 'content-type': `${type}; charset=utf-8` }).end(body),
    () => response.writeHead(500).end(),
  ),
);
server.listen(Number(PORT), '127.0.0.1', () => {
  console.log(`The concert is at http://127.0.0.1:${server.address().port}`);
  console.log(`Its live map is at ${url}/#key=${apiKey}`);
});
