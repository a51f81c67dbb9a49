import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { listen } from '../shared/listen.js';

const TYPES = { html: 'text/html', css: 'text/css', js: 'text/javascript' };
const SDK = new URL('../../dist/client.browser.js', import.meta.url);

/** Serves the page on loopback, and at `/world` what `worldUrl` gives. Resolves with the page's URL. */
export async function servePage(worldUrl) {
  async function answer(path) {
    if (path === '/world') return worldUrl() ? [200, worldUrl()] : [503, 'The world is starting.'];
    const [name, extension] = /^[a-z]+\.(html|css|js)$/.exec(path.slice(1) || 'index.html') ?? [];
    const file = name === 'kiwano.js' ? SDK : name && new URL(`page/${name}`, import.meta.url);
    const content = file && (await readFile(file).catch(() => undefined));
    return content ? [200, content, TYPES[extension]] : [404, 'No such page.'];
  }
  const server = createServer(async (request, response) => {
    const [status, body, type = 'text/plain'] = await answer(request.url.split('?')[0]);
    response.writeHead(status, { 'content-type': `${type}; charset=utf-8` }).end(body);
  });
  return `http://127.0.0.1:${await listen(server, 7500)}`;
}
