import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** A user's environment: none of the workspace's own tools or modules can be found through it. */
export const env = {
  ...process.env,
  NODE_PATH: undefined,
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.startsWith(ROOT))
    .join(delimiter),
};

export const tool = (name) => join(ROOT, 'node_modules', '.bin', name);

/** Resolves to standard output. A failure shows all the output. */
export async function run(cwd, command, ...args) {
  const { stdout } = await promisify(execFile)(command, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

/** The working tree, committed to a repository of its own, so that what is tested is not only what is committed. */
async function snapshot(folder) {
  const files = await run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(folder, file));
  }
  await run(folder, 'git', 'init');
  await run(folder, 'git', 'add', '.');
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'];
  await run(folder, 'git', ...settings.flatMap((setting) => ['-c', setting]), 'commit', '-qm', 'Snapshot');
}

/** Each turns a fresh clone into something that `npm install` takes. */
export const SOURCES = {
  'the packed file': async (clone) => {
    await run(clone, tool('pnpm'), 'install', '--frozen-lockfile', '--prefer-offline');
    await run(clone, tool('pnpm'), 'pack', '--out', 'kiwano.tgz');
    return join(clone, 'kiwano.tgz');
  },
  'a git URL': async (clone) => `git+${pathToFileURL(clone)}`,
};

/** Installs Kiwano in an empty project under `folder`, and returns that project's path. */
export async function install(folder, source) {
  const [clone, project] = [join(folder, 'clone'), join(folder, 'project')];
  await snapshot(clone);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  await run(project, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', await source(clone));
  return project;
}
