import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findProgram, lacks } from '../testing.ts';

export interface TestIdentity {
  cert: string;
  key: string;
  ca: string;
}

/** For `skipIf`, in tests that use `TestAuthority`. */
export function lacksOpenssl(): boolean {
  return lacks('openssl on the path', findProgram('openssl'));
}

/** A certificate authority in a folder of its own. Certificates last a day. */
export class TestAuthority {
  readonly folder = mkdtempSync(join(tmpdir(), 'kiwano-tls-'));
  #count = 0;
  readonly #own = this.#create('authority', []);

  /** The paths of a new certificate for a DNS name, of its key, and of this authority's certificate. */
  issue(name: string): TestIdentity {
    const { cert: ca, key } = this.#own;
    const extensions = ['-addext', `subjectAltName=DNS:${name}`, '-addext', 'basicConstraints=CA:FALSE'];
    return { ...this.#create(name, ['-CA', ca, '-CAkey', key, ...extensions]), ca };
  }

  remove(): void {
    rmSync(this.folder, { recursive: true });
  }

  #create(name: string, more: string[]): { cert: string; key: string } {
    const stem = join(this.folder, String(this.#count++));
    const [cert, key] = [`${stem}.crt`, `${stem}.key`];
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1'.split(' ');
    execFileSync('openssl', [...request, '-subj', `/CN=${name}`, '-out', cert, '-keyout', key, ...more], {
      stdio: 'pipe',
    });
    return { cert, key };
  }
}
