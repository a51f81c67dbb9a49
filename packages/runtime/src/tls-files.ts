import { createPrivateKey, type KeyObject, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createSecureContext, type SecureContext } from 'node:tls';
import { UsageError } from './errors.ts';
import type { Settings } from './settings/settings.ts';

/** A burst of connections reads the files once. */
const REREAD_MS = 1000;

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g;

const FILE_CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'this is a folder, not a file',
  EACCES: 'there is no permission to read it',
};

type Part = 'cert' | 'key' | 'ca';
type Pems = Partial<Record<Part, string>>;
type Log = { info(message: string): void; warn(message: string): void };

export interface TlsMaterial {
  pems: Pems;
  context: SecureContext;
}

/** The PEM files behind `--fleet-tls-…` or `--redis-tls-…`. Renewed files are picked up, once they are whole. */
export class TlsFiles {
  readonly #use: 'fleet' | 'redis';
  readonly #paths: Pems;
  readonly #name: string | undefined;
  readonly #log: Log;
  #material: TlsMaterial;
  #readAtMs = performance.now();
  #lastProblem = '';

  /** Throws `UsageError`. */
  constructor(use: 'fleet' | 'redis', settings: Settings, log: Log) {
    this.#use = use;
    this.#paths = { cert: settings[`${use}TlsCert`], key: settings[`${use}TlsKey`], ca: settings[`${use}TlsCa`] };
    // A member's own certificate must carry the name. Towards Redis it is only a client's.
    this.#name = use === 'fleet' ? settings.fleetTlsName : undefined;
    this.#log = log;
    this.#material = this.#check(this.#readAll());
  }

  /** For a new connection. It is the same object until the files change. */
  current(): TlsMaterial {
    if (performance.now() - this.#readAtMs < REREAD_MS) return this.#material;
    this.#readAtMs = performance.now();
    try {
      const pems = this.#readAll();
      if (JSON.stringify(pems) === JSON.stringify(this.#material.pems)) return this.#material;
      this.#material = this.#check(pems);
      this.#lastProblem = '';
      this.#log.info(`the --${this.#use}-tls files have changed: new connections use them`);
    } catch (error) {
      const { message } = error as Error;
      if (message !== this.#lastProblem) this.#log.warn(`${message}. The files read before stay in use`);
      this.#lastProblem = message;
    }
    return this.#material;
  }

  #readAll(): Pems {
    return { cert: this.#read('cert'), key: this.#read('key'), ca: this.#read('ca') };
  }

  #read(part: Part): string | undefined {
    const path = this.#paths[part];
    if (path === undefined) return undefined;
    try {
      // Files that were joined have a byte-order mark in the middle too.
      return readFileSync(path, 'utf8').replaceAll('\ufeff', '').replace(/\r\n?/g, '\n');
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      throw this.#problem(part, FILE_CAUSES[code] ?? `it cannot be read (${code})`);
    }
  }

  #check(pems: Pems): TlsMaterial {
    if (pems.ca !== undefined) this.#certificates('ca', pems.ca);
    if (pems.cert !== undefined) this.#checkOwn(this.#certificates('cert', pems.cert)[0], this.#key(pems.key ?? ''));
    try {
      return { pems, context: createSecureContext(pems) };
    } catch (error) {
      throw this.#problem(pems.cert ? 'cert' : 'ca', `TLS cannot use it (${(error as NodeJS.ErrnoException).code})`);
    }
  }

  #checkOwn(own: X509Certificate, key: KeyObject): void {
    if (!own.checkPrivateKey(key)) throw this.#problem('key', `this is not the key of --${this.#use}-tls-cert`);
    if (Date.parse(own.validTo) < Date.now()) throw this.#problem('cert', `it expired on ${own.validTo}; renew it`);
    if (this.#name !== undefined && !own.checkHost(this.#name)) {
      const names = JSON.stringify(own.subjectAltName ?? own.subject ?? '');
      throw this.#problem('cert', `it is for ${names}, not ${this.#name}; set --fleet-tls-name to a DNS name in it`);
    }
  }

  #certificates(part: Part, pem: string): X509Certificate[] {
    const blocks = pem.match(CERTIFICATE);
    if (!blocks) throw this.#problem(part, 'it holds no PEM certificate (-----BEGIN CERTIFICATE-----, as UTF-8 text)');
    try {
      return blocks.map((block) => new X509Certificate(block));
    } catch {
      throw this.#problem(part, 'a certificate in it is damaged');
    }
  }

  #key(pem: string): KeyObject {
    if (/BEGIN ENCRYPTED|4,ENCRYPTED/.test(pem)) throw this.#problem('key', 'it has a passphrase; save it without one');
    try {
      return createPrivateKey(pem);
    } catch {
      throw this.#problem('key', 'it holds no PEM private key (-----BEGIN PRIVATE KEY-----, as UTF-8 text)');
    }
  }

  #problem(part: Part, cause: string): UsageError {
    // The path of a key is not repeated: it may be the key itself, given by mistake.
    const path = part === 'key' ? '' : ` ${JSON.stringify(this.#paths[part])}`;
    return new UsageError(`--${this.#use}-tls-${part}${path}: ${cause}`);
  }
}
