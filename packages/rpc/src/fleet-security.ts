import { advertisedAddress, TlsFiles } from '@kiwano/runtime';
import type { Settings } from '@kiwano/runtime/pure';
import { Proofs } from './proof.ts';

/** Strangers dial several times a second. Each gets one line in this time, and only so many get one. */
const QUIET_MS = 600_000;
const MAX_COMPLAINTS = 256;

export interface SecurityLog {
  info(message: string): void;
  warn(message: string): void;
}

/** What one role shows the others and asks of them. `serve`, `Links` and `Caller` take it. */
export class FleetSecurity {
  readonly settings: Settings;
  readonly proofs: Proofs;
  readonly tls: TlsFiles | undefined;
  readonly #log: SecurityLog;
  readonly #complaints = new Set<string>();
  #quietUntilMs = 0;

  /** Throws `UsageError` if a TLS file will not do. */
  constructor({ settings, log }: { settings: Settings; log: SecurityLog }) {
    this.settings = settings;
    this.proofs = new Proofs([settings.fleetSecret, settings.fleetSecretPrevious].flatMap((secret) => secret ?? []));
    this.tls = settings.fleetTlsCert === undefined ? undefined : new TlsFiles('fleet', settings, log);
    this.#log = log;
  }

  /** Whether it asks anything of others. */
  get demanding(): boolean {
    return this.settings.fleetSecret !== undefined || this.tls !== undefined;
  }

  addressAt(port: number): string {
    return advertisedAddress(this.settings, port);
  }

  complain(line: string): void {
    if (performance.now() >= this.#quietUntilMs) {
      this.#complaints.clear();
      this.#quietUntilMs = performance.now() + QUIET_MS;
    }
    if (this.#complaints.has(line) || this.#complaints.size === MAX_COMPLAINTS) return;
    this.#complaints.add(line);
    this.#log.warn(line);
  }
}
