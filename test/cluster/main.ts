import { spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { RUN_LABEL, readSettings } from './settings.ts';

try {
  readSettings();
} catch (error) {
  console.error(error.message);
  process.exit(2);
}

const id = randomBytes(4).toString('hex');
const args = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/cluster/vitest.config.ts'];
// Linux shares a busy processor among sessions. In the session of whatever started a local cluster, the players would
// stand still whenever that cluster starts pods.
const vitest = spawn(process.execPath, [...args, ...process.argv.slice(2)], {
  detached: true,
  stdio: ['ignore', 'inherit', 'inherit'],
  env: { ...process.env, KIWANO_TEST_RUN: id },
});

let interrupted = false;
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
  process.on(signal, () => {
    if (!interrupted) process.kill(-vitest.pid, 'SIGKILL');
    interrupted = true;
  });

const [code] = await once(vitest, 'exit');
if (interrupted)
  spawnSync('kubectl', ['delete', 'namespaces', '--selector', `${RUN_LABEL}=${id}`, '--wait=false'], {
    stdio: 'inherit',
  });
process.exit(code ?? 1);
