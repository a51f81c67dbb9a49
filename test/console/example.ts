import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { launch } from './browser.ts';

/** An example's server and a browser, for one test. `map` is the link to its live map. */
export async function startExample(name, variables = {}) {
  const script = fileURLToPath(new URL(`../../examples/${name}/server.js`, import.meta.url));
  const env = { ...process.env, PORT: '0', ...variables };
  const server = spawn(process.execPath, [script], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(() => void server.kill());
  const links = [];
  const lines = createInterface(server.stdout).on('line', (line) => links.push(line.split(' ').at(-1)));
  const browser = await launch();
  onTestFinished(() => browser.close());
  while (links.length < 2) await once(lines, 'line');
  return { browser, url: links[0], map: links[1] };
}
