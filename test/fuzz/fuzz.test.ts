import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { fuzz } from './fuzz.ts';

test('pnpm fuzz --count 8000 finds nothing', async () => {
  const main = fileURLToPath(new URL('./main.ts', import.meta.url));
  const run = promisify(execFile)(process.execPath, ['--import', 'tsx', main, '--count', '8000']);
  const { stdout } = await run.catch((failure) => failure);
  expect(stdout).toContain('8000 passed, 0 failed');
});

test('a seed replays exactly, and the inputs reach both sides of every reader', () => {
  const outcome = fuzz(1, 1600);
  expect(fuzz(1, 1600)).toEqual(outcome);
  for (const [name, { accepted, refused }] of Object.entries(outcome.tally)) {
    expect(accepted, name).toBeGreaterThan(0);
    if (!name.endsWith('valid')) expect(refused, name).toBeGreaterThan(0);
  }
});
