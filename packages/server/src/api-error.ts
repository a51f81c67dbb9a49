import { isJsonObject } from '@kiwano/protocol';
import { isInstance } from './is-instance.ts';

const MARK = Symbol.for('kiwano.ApiError');

/** The server API's answer to a request that failed. */
export class ApiError extends Error {
  override readonly name: string = 'ApiError';
  /** The HTTP status. */
  readonly status: number;
  /** Such as `not_found`. It is `unknown` when the answer is not Kiwano's, but for example an ingress's. */
  readonly code: string;
  /** With `conflict`, the object's current version. */
  readonly version?: number;

  constructor(status: number, body: unknown) {
    const { code, message, version } = isJsonObject(body) ? body : ({} as Record<string, unknown>);
    super(typeof message === 'string' ? message : `the server API answered ${status}`);
    this.status = status;
    this.code = typeof code === 'string' ? code : 'unknown';
    if (typeof version === 'number') this.version = version;
    Object.defineProperty(this, MARK, { value: true });
  }

  /** A proxy and the rules that it runs each have a copy of this class. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: it may be a subclass
    return isInstance(this, ApiError, MARK, value);
  }
}
