import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { folder } from './support.ts';

const run = (script, ...flags) =>
  spawnSync(process.execPath, [...flags, folder()('script.mjs', script)], { encoding: 'utf8', timeout: 25_000 });
const urlOf = (path) => JSON.stringify(new URL(path, import.meta.url).href);

test('a script that has started a world with a rules file still fails by its own error', () => {
  const rules = folder()('rules.mjs', 'export default {};');
  const { status, stderr } = run(`
    import { startWorld } from ${urlOf('../../../../../dist/server.js')};
    await startWorld({ rules: ${JSON.stringify(rules)} });
    throw new Error('my own assertion');`);
  expect(stderr).toContain('my own assertion');
  expect(status).toBeGreaterThan(0);
});

test.each([
  ["throw new Error('from a library')", 'reported'],
  ["throw new Error('broken invariant: any')", 'ended'],
  ["Promise.reject(new Error('broken invariant: any'))", 'ended'],
  ["throw Object.assign(new TypeError(), { stack: 'TypeError at ' + KIWANO })", 'ended'],
])('on a proxy, the outcome of %s is: %s', (code, outcome) => {
  const script = `
    const KIWANO = ${urlOf('../host/stray-errors.ts')};
    const { catchStrayErrors } = await import(KIWANO);
    catchStrayErrors({ alone: true, raised: () => false, report: () => console.log('reported') });
    console.log('started');
    setTimeout(() => { ${code} });`;
  const { status, stdout } = run(script, '--import', 'tsx');
  expect(`${stdout}${status > 0 ? 'ended\n' : ''}`).toBe(`started\n${outcome}\n`);
});
