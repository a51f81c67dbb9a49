// Puts the files of a release in the folder `release`. It publishes nothing.
import { execSync } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { packChart, releaseNotes, versionOf } from './release.ts';

const run = (command: string): unknown => execSync(command, { stdio: ['ignore', 'ignore', 'inherit'] });

try {
  const [tag, image, filesUrl] = process.argv.slice(2);
  if (!filesUrl) throw new Error("give the tag, the image's repository, and the URL of the tag's files");
  const version = versionOf(tag, '.');
  const notes = releaseNotes(readFileSync('CHANGELOG.md', 'utf8'), version, filesUrl);

  rmSync('release', { recursive: true, force: true });
  mkdirSync('release');
  writeFileSync('release/notes.md', notes);
  packChart('.', version, image, `release/kiwano-chart-${version}.tgz`);
  // This builds, too.
  run('pnpm pack --pack-destination release');
  run('tsx scripts/pack-client.ts');
  renameSync(`kiwano-client-${version}.tgz`, `release/kiwano-client-${version}.tgz`);
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
