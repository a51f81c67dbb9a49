import { inTurn } from '#socket';
import { findProxy } from './allocator.ts';
import { LOST_JOIN_MS } from './bounds.ts';
import type { Codec } from './codec.ts';
import { KiwanoError } from './error.ts';
import { type Greeting, JoinError, type Joined, join, type OnReady } from './join.ts';
import { ThrottledError } from './throttled-error.ts';
import type { ConnectOptions } from './types.ts';

/** The way to one world: a token, a proxy from the allocator, a socket, and a welcome. */
export class Dialer {
  /** Whether the allocator has ever named a proxy. */
  found = false;
  /** For the next attempt. */
  token: ConnectOptions['token'];
  readonly #target: URL;
  readonly #codec: () => Codec;
  /** The proxy that gave the last attempt a time to return. */
  #expectedAt: string | undefined;
  /** The proxy at which the last attempt got no answer. */
  #failedAt: string | undefined;
  #joinedAt: string | undefined;
  /** Until then, the id may be held by a join of its own whose welcome was lost. */
  #doubtUntilMs = 0;

  constructor(target: URL, codec: () => Codec, token: ConnectOptions['token']) {
    this.#target = target;
    this.#codec = codec;
    this.token = token;
  }

  /**
   * One attempt. `greeting` is called for the allocator, and again last, so that it says what is true by then.
   * `named` is called when the allocator first answers, and before that while it answers others of this process.
   */
  async dial(greeting: () => Greeting, signal: AbortSignal, named?: () => void, ready?: OnReady): Promise<Joined> {
    const token = typeof this.token === 'function' ? await fetchToken(this.token, signal) : this.token;
    const proxy = this.#expectedAt ?? (await this.#find(greeting, signal, this.#failedAt, named));
    this.#expectedAt = this.#failedAt = undefined;
    try {
      const joined = await join(proxy, this.#codec(), { ...greeting(), token } as Greeting, signal, ready);
      this.#joinedAt = proxy;
      return joined;
    } catch (error) {
      const { code, message } = error as KiwanoError;
      // Without its ending, the close is not final.
      if (code === 'id_taken' && Date.now() < this.#doubtUntilMs) throw new KiwanoError(code, message);
      if (code === 'closed' || signal.aborted) this.#doubtUntilMs = Date.now() + LOST_JOIN_MS;
      if (error instanceof ThrottledError) this.#expectedAt = proxy;
      else if (error instanceof JoinError || signal.aborted) this.#failedAt = proxy;
      throw error;
    }
  }

  /** Like `dial`, beside a connection that is up. Unless that one's proxy is `draining`, it may still be the best. */
  async dialStandby(
    greeting: () => Greeting,
    signal: AbortSignal,
    draining: boolean | undefined,
    ready: OnReady,
  ): Promise<Joined | undefined> {
    const proxy = await this.#find(greeting, signal, draining ? this.#joinedAt : undefined);
    if (!draining && proxy === this.#joinedAt) return;
    this.#expectedAt = proxy;
    return this.dial(greeting, signal, undefined, ready);
  }

  async #find(greeting: () => Greeting, signal: AbortSignal, avoid?: string, named?: () => void): Promise<string> {
    const target = this.#target;
    if (target.protocol.startsWith('ws')) return target.href;
    const proxy = await inTurn(() => findProxy(target, signal, { ...greeting(), avoid }), target.origin, signal, named);
    if (!this.found) named?.();
    this.found = true;
    return proxy;
  }
}

/** The game's function knows nothing of the signal, and may never answer. */
export function fetchToken(source: () => string | Promise<string>, signal?: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    const fail = (cause: unknown): void => {
      const detail = cause instanceof Error ? `: ${cause.message}` : '';
      reject(new KiwanoError('token_failed', `the token function failed${detail}`, { cause }));
    };
    const abort = (): void => fail(signal?.reason);
    signal?.addEventListener('abort', abort);
    Promise.resolve()
      .then(source)
      .then((token) => (typeof token === 'string' ? resolve(token) : fail(new Error('it gave no string'))), fail)
      .finally(() => signal?.removeEventListener('abort', abort));
  });
}
