import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const KIWANO = fileURLToPath(new URL('../../dist/kiwano.js', import.meta.url));

/** Runs `kiwano dev` for as long as this process, and resolves with its URL. */
export function startWorld(flags, variables) {
  const world = spawn(process.execPath, [KIWANO, 'dev', '--port', '0', ...flags], {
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
