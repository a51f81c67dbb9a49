import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const scriptOf = (path) => fileURLToPath(new URL(`../../../examples/${path}`, import.meta.url));

/** An example's server, for one test. `map` is the link to its live map. */
export async function startExample(name, variables = {}) {
  const env = { ...process.env, PORT: '0', ...variables };
  const server = spawn(process.execPath, [scriptOf(`${name}/server.js`)], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void server.kill());
  const links = [];
  const lines = createInterface(server.stdout).on('line', (line) => links.push(line.split(' ').at(-1)));
  while (links.length < 2) await once(lines, 'line');
  return {
    url: links[0],
    map: links[1],
    stop: () => server.kill() && once(server, 'exit'),
    startAgain: () => startExample(name, { ...variables, PORT: new URL(links[0]).port }),
  };
}
