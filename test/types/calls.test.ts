import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

test('calls are typed from the rules, without generated code', async () => {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  const project = fileURLToPath(new URL('.', import.meta.url));
  const outcome = await new Promise((resolve) =>
    execFile(process.execPath, [tsc, '-p', project], (error, stdout) => resolve({ stdout, failed: error !== null })),
  );
  expect(outcome).toEqual({ stdout: '', failed: false });
});
