import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { kiwano, traceFile } from './run-kiwano.ts';

async function expectRefusal(run, cause) {
  const { code, stdout, stderr } = await run;
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toMatch(/^kiwano: .+\n$/);
  expect(stderr).toContain(cause);
}

test.each([
  ['swarm --avatars many', '--avatars must be a whole number from 1 to 100000, not "many"'],
  ['swarm --model herd', '--model must be uniform, power-law, flocking or flash-crowd'],
  ['swarm --k 7', '--k must be a whole number from 1 to 6'],
  ['swarm --url localhost:7400', "--url must be an allocator's address"],
  ['swarm --url http://127.0.0.1:7400 --shards 3', '--shards has no effect with --url'],
  ['swarm --verfy', '--verfy'],
  ['swarm --place 1,2', '--place needs a world with --geometry sphere'],
  ['swarm --geometry sphere --place 139,35', '--place must be planet, or a latitude within ±90'],
  ['swarm --avatars 3 --spaces 4', '--spaces is 4, but there are only 3 avatars'],
  [`swarm --spaces 10 --space ${'a'.repeat(62)}`, '--space is too long'],
  ['replay', 'file'],
  ['replay absent.csv', 'absent.csv: there is no such file'],
  ['replay absent.csv --speed 0', '--speed must be a number'],
  ['replay absent.csv --time-column t --frame-column f', '--time-column or --frame-column, not both'],
])('%s exits 2', (line, cause) => expectRefusal(kiwano(line.split(' ')), cause));

test('a wrong variable is named', () =>
  expectRefusal(kiwano(['swarm'], { KIWANO_VERIFY: 'maybe' }), 'KIWANO_VERIFY (--verify) must be true or false'));

test('a file that cannot be read gets its row and the cause', async () => {
  const file = await traceFile('id,t,x,y\na,0,1,2\na,1,far,2\n');
  await expectRefusal(kiwano(['replay', file]), `${file}: row 3: x is "far": not a number`);
});

test.each(['swarm', 'replay'])('every flag of %s has a variable, and is in the docs', async (command) => {
  const help = (await kiwano([command, '--help'])).stdout;
  const page = await readFile(new URL('../../../docs/guides/crowds.md', import.meta.url), 'utf8');
  const flags = [...help.matchAll(/^ {2}--([\w-]+)/gm)].map(([, flag]) => flag);
  expect(flags.length).toBeGreaterThan(15);
  for (const flag of flags) {
    expect(help).toContain(`KIWANO_${flag.toUpperCase().replaceAll('-', '_')})`);
    expect(page).toContain(`\`--${flag}\``);
  }
});
