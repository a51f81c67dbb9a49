import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT, run } from '../packaging/install.ts';

/** What the guides tell a reader to install. */
const LIBRARIES = ['zod', 'ioredis', 'tsx', '@types/node'];

const COMMANDS = { node: [process.execPath], 'npx tsx': [process.execPath, '--import', 'tsx'] };

/** A reader's project for one test: the built package, and each block of a guide as the file that its first line names. */
export function projectOf(guide: string) {
  const folder = mkdtempSync(join(tmpdir(), 'kiwano-guide-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ type: 'module' }));
  for (const name of ['kiwano', ...LIBRARIES]) {
    const link = join(folder, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(name === 'kiwano' ? ROOT : realpathSync(join(ROOT, 'node_modules', name)), link);
  }

  const page = readFileSync(join(ROOT, 'docs/guides', guide), 'utf8');
  for (const [, code] of page.matchAll(/^```(?:js|ts|python)\n([\s\S]*?)^```$/gm)) {
    const name = /^(?:\/\/|#) ([\w.-]+)\n/.exec(code)?.[1];
    if (!name) throw new Error(`${guide} has code that names no file:\n${code}`);
    writeFileSync(join(folder, name), code);
  }

  /** Runs the command of the guide's `console` block. */
  async function tryIt(variables: Record<string, string> = {}) {
    const [, program, file, shown] = /^```console\n\$ (node|npx tsx) (\S+)\n([\s\S]*?)^```$/m.exec(page);
    return { shown, printed: await runWith(variables, ...COMMANDS[program], file) };
  }
  const runWith = (variables: Record<string, string>, ...command: string[]) =>
    run(folder, 'env', ...Object.entries(variables).map(([name, value]) => `${name}=${value}`), ...command);

  return { folder, tryIt, runWith };
}
