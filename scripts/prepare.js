// Package managers run this before they pack, after they install, and to install from a git URL.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename } from 'node:path';

const run = (command) => execSync(command, { stdio: ['ignore', 'inherit', 'inherit'] });

// From a git URL, npm runs this twice in one clone.
const built = ['node_modules/.pnpm', 'dist/client.d.ts'].every((path) => existsSync(path));

if (!built && !basename(process.env.npm_execpath ?? '').includes('pnpm')) {
  // npm does not link this workspace, but has just installed pnpm. Without scripts, pnpm does not come back here.
  run('pnpm install --frozen-lockfile --ignore-scripts --prod=false --config.confirmModulesPurge=false');
  run('tsx scripts/build.ts');
}
