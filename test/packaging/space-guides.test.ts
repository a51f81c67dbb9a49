import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ROOT } from './install.ts';

test.each(['spaces', 'sight'])('the code of the guide to %s runs, and prints what its comments say', async (name) => {
  const page = readFileSync(`${ROOT}/docs/guides/${name}.md`, 'utf8');
  const script = Array.from(page.matchAll(/^```js\n([\s\S]*?)^```$/gm), ([, block]) => block).join('\n');
  const promised = Array.from(script.matchAll(/console\.log\(.* \/\/ (.*)$/gm), ([, line]) => `${line}\n`);
  expect(promised.length).toBeGreaterThan(3);
  const args = ['--input-type', 'module', '--eval', script];
  const output = await promisify(execFile)(process.execPath, args, { cwd: ROOT, timeout: 50_000 });
  expect(output).toEqual({ stdout: promised.join(''), stderr: '' });
});
