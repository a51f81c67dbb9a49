// What the examples with a page have in common: a world of their own, and a web server on loopback.
import { spawn } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { listen } from './listen.js';

/** A route's answer until the world is up. The page's port is opened first, so that a taken one is told at once. */
export const STARTING = [503, { error: 'The world is starting.' }];

const TYPES = { html: 'text/html', css: 'text/css', js: 'text/javascript' };
const built = (name) => new URL(`../../dist/${name}`, import.meta.url);
const SHARED_FILES = { 'kiwano.js': built('client.browser.js'), 'session.js': new URL('session.js', import.meta.url) };

/** Runs `kiwano dev` for as long as this process, and resolves with its URL. */
export function startWorld(flags, variables) {
  const world = spawn(process.execPath, [fileURLToPath(built('kiwano.js')), 'dev', '--port', '0', ...flags], {
    env: { ...process.env, ...variables },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  world.on('exit', (code) => process.exit(code ?? 1));
  process.on('exit', () => world.kill());
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit());
  return new Promise((resolve) => {
    createInterface(world.stdout).on('line', (line) => line.includes('Connect to') && resolve(line.split(' ').at(-1)));
  });
}

/** Serves the files of a folder, the shared files, and `routes`, which each give a status and JSON. */
export async function servePage(folder, routes) {
  async function answer(request) {
    const { pathname, searchParams } = new URL(`http://localhost${request.url}`);
    const [name, extension] = /^[a-z]+\.(html|css|js)$/.exec(pathname.slice(1) || 'index.html') ?? [];
    const file = name && (SHARED_FILES[name] ?? new URL(name, folder));
    const content = file && (await readFile(file).catch(() => undefined));
    if (content) return [200, TYPES[extension], content];
    const [status, body] = (await routes[pathname]?.(searchParams)) ?? [404, { error: 'No such page.' }];
    return [status, 'application/json', JSON.stringify(body)];
  }
  const server = createServer((request, response) =>
    answer(request).then(
      ([status, type, body]) => response.writeHead(status, { 'content-type': `${type}; charset=utf-8` }).end(body),
      () => response.writeHead(500).end(),
    ),
  );
  return `http://127.0.0.1:${await listen(server, 7500)}`;
}
