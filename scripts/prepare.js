// Package managers run this before they pack, after they install, and to install from a git URL.
import { execSync } from 'node:child_process';
import { basename } from 'node:path';

const run = (command) => execSync(command, { stdio: ['ignore', 'inherit', 'inherit'] });

if (!basename(process.env.npm_execpath ?? '').includes('pnpm')) {
  // npm does not link this workspace, but has just installed pnpm. Without scripts, pnpm does not come back here.
  run('pnpm install --frozen-lockfile --ignore-scripts --prod=false --config.confirmModulesPurge=false');
  run('tsx scripts/build.ts');
}
