import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { delimiter, join } from 'node:path';

/** The full path of the first of these programs that is on the path. */
export function findProgram(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** For `skipIf`. It says what to install, and with CI=true it throws, so that CI never passes by skipping. */
export function lacks(what: string, found: unknown): boolean {
  if (found) return false;
  if (process.env.CI === 'true') throw new Error(`these tests need ${what}`);
  process.stderr.write(`\nSKIPPING tests that need ${what}\n\n`);
  return true;
}

/** A loopback port that was free a moment ago, for a process that must be told its port. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
