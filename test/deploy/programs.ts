import { execFile, spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findProgram, lacks } from '@kiwano/runtime/testing';
import { expect, vi } from 'vitest';
import { PATIENTLY } from '../support/processes.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** For `skipIf`. */
export function lacksPrograms(...names: string[]) {
  const missing = names.filter((name) => !findProgram(name));
  return lacks(`${missing.join(', ')} on the path (see docs/internals/testing.md)`, missing.length === 0);
}

/** Resolves to standard output, or rejects with all output. It never sees the user's own cluster. */
export function run(command: string, args: string[], { input = '', env = {} } = {}): Promise<string> {
  const options = { cwd: ROOT, env: { ...process.env, KUBECONFIG: '/dev/null', ...env }, maxBuffer: 2 ** 26 };
  return new Promise((resolve, reject) => {
    const child = execFile(command, args, options, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    );
    child.stdin.on('error', () => {}).end(input);
  });
}

/** A scratch folder and the programs that run beside a test, all of which `close` removes. */
export class Workshop {
  readonly folder = mkdtempSync(join(tmpdir(), 'kiwano-deploy-'));
  readonly #started = [];
  #closed = false;

  /** Returns its path. */
  write(name: string, text: string | Buffer) {
    const path = join(this.folder, name);
    writeFileSync(path, text, { mode: 0o600 });
    return path;
  }

  start([command, ...args]: string[], variables = {}) {
    if (this.#closed) throw new Error('the test is over');
    const child = spawn(command, args, { cwd: ROOT, env: { PATH: process.env.PATH, ...variables } });
    const started = { child, output: '', exited: new Promise((resolve) => child.on('close', resolve)) };
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (started.output += text));
    this.#started.push(started);
    return started;
  }

  async close() {
    this.#closed = true;
    for (const { child } of this.#started) child.kill('SIGKILL');
    await Promise.all(this.#started.map(({ exited }) => exited));
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** The status of a GET, or else what the program has said, for a poll to show. */
export function statusOf(url: string, program: { output: string }) {
  return fetch(url).then(
    ({ status }) => (status === 200 ? status : `${status}: ${program.output}`),
    () => `no answer: ${program.output}`,
  );
}

/** Waits until `read` gives `expected`. Unlike `expect.poll`, it works in `beforeAll`. */
export function until(read: () => unknown, expected: unknown, timeout = PATIENTLY.timeout) {
  return vi.waitFor(async () => expect(await read()).toEqual(expected), { timeout, interval: 250 });
}
