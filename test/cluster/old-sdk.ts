import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT } from '../deploy/programs.ts';
import type { Release } from './release.ts';

/** The SDK of a running release, which is the one that its players have. */
export async function sdkOf(release: Release) {
  const archive = await release.exec(release.pods.of('allocator')[0], 'sh', '-c', 'tar cz package.json dist | base64');
  // There it finds `ws`.
  const cache = join(ROOT, 'node_modules/.cache');
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, 'old-sdk-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  execFileSync('tar', ['xzf', '-', '-C', folder], { input: Buffer.from(archive, 'base64') });
  return import(join(folder, 'dist/client.js'));
}
