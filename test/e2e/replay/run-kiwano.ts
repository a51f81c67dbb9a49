import { type ChildProcess, execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { kiwanoCommand } from '../../support/role-fleet.ts';

/** Runs the built command. `report` is its last line, if that is JSON; `child` is there before it ends. */
export function kiwano(args, variables = {}) {
  const { argv, env } = kiwanoCommand(args, variables);
  let child: ChildProcess;
  const ended = new Promise((resolve) => {
    child = execFile(process.execPath, argv, { env }, (_, stdout, stderr) => {
      const last = stdout.trimEnd().split('\n').at(-1);
      resolve({ code: child.exitCode, stdout, stderr, report: last.startsWith('{') ? JSON.parse(last) : undefined });
    });
  });
  onTestFinished(() => child.kill('SIGKILL'));
  return Object.assign(ended, { child });
}

export async function traceFile(text) {
  const folder = await mkdtemp(join(tmpdir(), 'kiwano-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const path = join(folder, 'trace.csv');
  await writeFile(path, text);
  return path;
}

/** Two lines of twelve that cross in three seconds at 20 fps. One comes late, and one goes early. */
export function crossingTrace() {
  const rows = ['id,frame,x,y'];
  for (let walker = 0; walker < 24; walker++) {
    const way = walker % 2 === 0 ? 1 : -1;
    for (let frame = walker === 0 ? 30 : 0; frame <= (walker === 1 ? 25 : 60); frame++) {
      rows.push(`w${walker},${frame},${(way * (frame - 30) * (0.4 + (walker % 5) / 7)).toFixed(3)},${walker * 0.7}`);
    }
  }
  return rows.join('\n');
}
