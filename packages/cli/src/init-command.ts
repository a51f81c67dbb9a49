import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { StartupError, UsageError } from '@kiwano/runtime/pure';
import type { Command } from 'commander';
import { foldersUpFrom, installedFrom, type Source, sourceOf } from './installed-from.ts';

const STARTER = 'starter';

/** It is one folder up from the bundle, and three from this source. */
function packageRoot(): string {
  const folders = foldersUpFrom(dirname(fileURLToPath(import.meta.url)));
  const root = folders.find((folder) => existsSync(join(folder, STARTER, 'settings.json')));
  if (!root) throw new StartupError('this copy of Kiwano has no starter game: run init from the packed file');
  return root;
}

function chooseSource(root: string, from: string | undefined): Source {
  const source = from === undefined ? installedFrom(root) : sourceOf(from, process.cwd());
  if (source) return source;
  throw new UsageError(
    from === undefined
      ? 'cannot find the packed file or git URL that this copy came from: name one with --from'
      : '--from must be a packed file (.tgz) that exists, or a git URL such as git+https://example.com/kiwano.git',
  );
}

/** A file within the project moves with the project. */
function dependencyOn(source: Source, project: string): string {
  if ('url' in source) return source.url;
  const within = relative(project, source.file);
  const outside = within.startsWith(`..${sep}`) || isAbsolute(within);
  return `file:${(outside ? source.file : within).replaceAll(sep, '/')}`;
}

/** The text of each file, by its path in the project. */
function filesOf(starter: string, project: string, source: Source): Map<string, string> {
  const paths = readdirSync(starter, { recursive: true, encoding: 'utf8' });
  const files = new Map(
    paths
      .filter((path) => statSync(join(starter, path)).isFile())
      // Packing leaves out a file named .gitignore.
      .map((path) => [path === 'gitignore' ? '.gitignore' : path, readFileSync(join(starter, path), 'utf8')]),
  );
  const words = basename(project)
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const name = words?.join('-') ?? 'game';
  const manifest = {
    // A project named kiwano would import itself.
    name: name === 'kiwano' ? 'game' : name,
    ...JSON.parse(files.get('package.json') ?? ''),
    dependencies: { kiwano: dependencyOn(source, project) },
  };
  return files.set('package.json', `${JSON.stringify(manifest, null, 2)}\n`);
}

/** Checks every path before it writes one, so a refusal leaves nothing behind. */
function writeNew(folder: string, files: Map<string, string>): void {
  const paths = [...files.keys()].map((path) => join(folder, path));
  for (const parent of new Set([folder, ...paths.map((path) => dirname(path))])) {
    if (existsSync(parent) && !statSync(parent).isDirectory())
      throw new UsageError(`${JSON.stringify(parent)} is not a folder`);
  }
  const taken = paths.find((path) => lstatSync(path, { throwIfNoEntry: false }));
  if (taken)
    throw new UsageError(`${JSON.stringify(taken)} exists, and init overwrites nothing: name a new folder after init`);
  for (const [path, text] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { flag: 'wx' });
  }
}

function init(folder: string, { from }: { from?: string }): void {
  if (!folder.trim() || /\p{Cc}/u.test(folder)) throw new UsageError('the folder needs a name on one line');
  const root = packageRoot();
  const project = resolve(folder);
  const files = filesOf(join(root, STARTER), project, chooseSource(root, from));
  try {
    writeNew(folder, files);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new StartupError(`cannot write to ${JSON.stringify(folder)}: ${(error as Error).message}`);
  }
  const quoted = /^[\w./-]+$/.test(folder) ? folder : `'${folder.replaceAll("'", "'\\''")}'`;
  const commands = [...(project === process.cwd() ? [] : [`cd ${quoted}`]), 'npm install', 'npm run dev'];
  console.log(`Wrote a game to ${project}. To play it:\n\n${commands.map((line) => `  ${line}\n`).join('')}`);
}

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description('Write a small game to start from')
    .argument('[folder]', 'Where to write it', '.')
    .option('--from <source>', "Kiwano's packed file or git URL, for the game (default: where this copy came from)")
    .action(init);
}
