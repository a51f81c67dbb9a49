import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

const URL_SOURCE = /^(git(\+(https?|ssh|file))?:\/\/|https?:\/\/|(github|gitlab|bitbucket):|git@[\w.-]+:)\S+$/;
const PACKED_FILE = /\.(tgz|tar\.gz)$/;

/** Where a package manager can get Kiwano. Never a name or a version, which on npm would be another project. */
export type Source = { url: string } | { file: string };

/** A relative path starts at `folder`. Undefined unless it is a URL, or a packed file that exists. */
export function sourceOf(text: string, folder: string): Source | undefined {
  if (URL_SOURCE.test(text)) return { url: text };
  const file = resolve(folder, text.replace(/^file:/, ''));
  return PACKED_FILE.test(file) && existsSync(file) && statSync(file).isFile() ? { file } : undefined;
}

/** A folder, and each one above it. */
export function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

function entryIn(project: string): unknown {
  try {
    const { dependencies, devDependencies } = JSON.parse(readFileSync(join(project, 'package.json'), 'utf8'));
    return dependencies?.kiwano ?? devDependencies?.kiwano;
  } catch {
    return undefined;
  }
}

/** The source of the copy in `root`, as the project that installed it has noted. `npx` makes such a project too. */
export function installedFrom(root: string): Source | undefined {
  for (const folder of foldersUpFrom(root)) {
    const entry = basename(folder) === 'node_modules' && entryIn(dirname(folder));
    if (typeof entry === 'string') return sourceOf(entry, dirname(folder));
  }
  return undefined;
}
