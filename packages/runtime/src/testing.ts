import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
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

/** Below the ports that systems hand out by themselves, to outgoing connections and to whoever listens on port 0. */
const OWN_PORTS = { from: 20_000, below: 32_768 };
const PORT_ATTEMPTS = 100;

/**
 * A loopback port for a process that must be told its port. It stays free while that process starts or restarts:
 * the same number is held in UDP until the caller exits, which keeps other callers off it.
 */
export async function freePort(): Promise<number> {
  for (let attempt = 1; ; attempt++) {
    const port = randomInt(OWN_PORTS.from, OWN_PORTS.below);
    const reservation = createSocket('udp4').unref();
    try {
      await Promise.all([once(reservation, 'listening'), reservation.bind(port, '127.0.0.1')]);
      const server = createServer().listen(port, '127.0.0.1');
      await once(server, 'listening');
      await once(server.close(), 'close');
      return port;
    } catch (error) {
      reservation.close();
      if (attempt === PORT_ATTEMPTS) throw error;
    }
  }
}
