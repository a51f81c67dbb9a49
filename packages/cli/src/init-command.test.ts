import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Command } from 'commander';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { addInitCommand } from './init-command.ts';
import { installedFrom } from './installed-from.ts';

const GIT_URL = 'git+https://example.com/kiwano.git#v1';
const log = vi.spyOn(console, 'log').mockImplementation(() => {});

let folder;
beforeEach(() => {
  folder = realpathSync(mkdtempSync(join(tmpdir(), 'kiwano-init-')));
  process.chdir(folder);
  write('kiwano.tgz');
});
afterEach(() => {
  process.chdir(tmpdir());
  rmSync(folder, { recursive: true });
});

function write(path, text = 'mine') {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function init(...args) {
  const program = new Command().exitOverride();
  addInitCommand(program);
  program.parse(['init', ...args], { from: 'user' });
}

const manifestOf = (project) => JSON.parse(readFileSync(join(project, 'package.json'), 'utf8'));
const everything = () => readdirSync(folder, { recursive: true }).sort();

test('it writes beside other files, and a packed file within the project moves with it', () => {
  init('--from', 'kiwano.tgz');
  expect(everything()).toEqual(expect.arrayContaining(['.gitignore', 'src/rules.ts', 'src/rules.test.ts']));
  expect(manifestOf('.').dependencies).toEqual({ kiwano: 'file:kiwano.tgz' });
  expect(log.mock.lastCall[0]).toMatch(/:\n\n {2}npm install\n {2}npm run dev\n$/);
});

test.each([
  ["games/Ada's Game", 'ada-s-game', "cd 'games/Ada'\\''s Game'"],
  ['kiwano', 'game', 'cd kiwano'],
  ['ゲーム', 'game', "cd 'ゲーム'"],
])('the folder %s gets a name that npm takes', (project, name, command) => {
  init(project, '--from', 'kiwano.tgz');
  expect(manifestOf(project)).toMatchObject({ name, dependencies: { kiwano: `file:${folder}/kiwano.tgz` } });
  expect(log.mock.lastCall[0]).toContain(command);
});

test.each([
  ['a file of the game', () => write('game/src/rules.ts'), '"game/src/rules.ts" exists'],
  ['a link to nowhere', () => symlinkSync('../nowhere', 'game/dev.ts'), '"game/dev.ts" exists'],
  ['a file in place of a folder', () => write('game/src'), '"game/src" is not a folder'],
])('with %s in the way, it writes nothing', (_, prepare, message) => {
  mkdirSync('game');
  prepare();
  const before = everything();
  expect(() => init('game', '--from', GIT_URL)).toThrow(message);
  expect(everything()).toEqual(before);
});

test.each([
  [['game'], 'name one with --from'],
  ...['kiwano', '^0.1.0', 'npm:kiwano@1', 'missing.tgz', '.', ''].map((from) => [['--from', from], '--from must be']),
  [['', '--from', GIT_URL], 'needs a name'],
  [['a\nb', '--from', GIT_URL], 'needs a name'],
  [['kiwano.tgz', '--from', GIT_URL], '"kiwano.tgz" is not a folder'],
  [['kiwano.tgz/game', '--from', GIT_URL], 'cannot write to "kiwano.tgz/game"'],
  [['x'.repeat(300), '--from', GIT_URL], 'name too long'],
])('bad input gets one line, case %#', (args, message) => {
  const line = expect.stringMatching(/^.+$/);
  expect(() => init(...args)).toThrow(message);
  expect(() => init(...args)).toThrow(expect.objectContaining({ exitCode: expect.any(Number), message: line }));
  expect(everything()).toEqual(['kiwano.tgz']);
});

test.each(['node_modules/kiwano', 'node_modules/.pnpm/kiwano@0.1.0/node_modules/kiwano'])(
  'a copy in %s knows its file or URL, and takes no version for one',
  (path) => {
    const sourceWith = (manifest) => {
      write('host/package.json', JSON.stringify(manifest));
      return installedFrom(join(folder, 'host', path));
    };
    expect(sourceWith({ dependencies: { kiwano: 'file:../kiwano.tgz' } })).toEqual({ file: `${folder}/kiwano.tgz` });
    expect(sourceWith({ devDependencies: { kiwano: GIT_URL } })).toEqual({ url: GIT_URL });
    for (const kiwano of ['^0.1.0', 'latest', 'file:gone.tgz', undefined])
      expect(sourceWith({ dependencies: { kiwano } })).toBeUndefined();
  },
);
