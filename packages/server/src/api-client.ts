import type { ServerApi, WorldEvent } from './api-types.ts';
import { type EventsOptions, followEvents } from './follow-events.ts';
import type { GameTypes } from './game.ts';
import { type SendRequest, serverApi } from './server-api.ts';

/** An allocator gives up on a silent part of the fleet well before this. */
const TIMEOUT_MS = 30_000;

export interface ApiClientOptions {
  /** The value of `--api-key`. */
  apiKey: string;
  /** Once it aborts, every request rejects, and every loop over events ends. */
  signal?: AbortSignal;
}

export interface ApiClient<Game = GameTypes> extends ServerApi<Game> {
  /** The world's events in order, for `for await`. It waits for new ones. The world needs `--events`. */
  events(options?: EventsOptions): AsyncGenerator<WorldEvent<Game>, void, undefined>;
}

function parseOrSkip(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function overFetch(base: string, apiKey: string, signal: AbortSignal | undefined): SendRequest {
  const headers = { authorization: `Bearer ${apiKey}`, 'content-type': 'application/json' };
  return async (method, path, body) => {
    signal?.throwIfAborted();
    // Under AbortSignal.any, a signal that lasts would hold on to something of every request.
    const request = new AbortController();
    const abort = (): void => request.abort(signal?.reason);
    const late = (): void =>
      request.abort(new DOMException(`${base} gave no answer in ${TIMEOUT_MS / 1000} s`, 'TimeoutError'));
    const timer = setTimeout(late, TIMEOUT_MS);
    signal?.addEventListener('abort', abort);
    try {
      // A redirect may turn a command into a GET, which would then seem to have worked.
      const init = { method, headers, body: JSON.stringify(body), redirect: 'manual', signal: request.signal } as const;
      const response = await fetch(base + path, init);
      const reply = parseOrSkip(await response.text());
      if (response.ok && reply === undefined) throw new Error(`${base} did not answer with JSON: is it a world's URL?`);
      return { status: response.status, body: reply };
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
  };
}

const either = (...signals: (AbortSignal | undefined)[]): AbortSignal =>
  AbortSignal.any(signals.filter((signal) => signal !== undefined));

/** A client of the server API of the world at `url`. It holds nothing open between requests. */
export function createApiClient<Game extends GameTypes = GameTypes>(
  url: string | URL,
  options: ApiClientOptions,
): ApiClient<Game> {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password)
    throw new TypeError('url must be an http:// or https:// URL without a password');
  // An error of `fetch` would repeat the key.
  if (typeof options?.apiKey !== 'string' || !/^[!-~]+$/.test(options.apiKey))
    throw new TypeError('apiKey must be printable ASCII without spaces');
  const base = parsed.origin + parsed.pathname.replace(/\/+$/, '');
  const apiUntil = (signal?: AbortSignal): ServerApi<Game> => serverApi(overFetch(base, options.apiKey, signal));
  return {
    ...apiUntil(options.signal),
    events(own: EventsOptions = {}): AsyncGenerator<WorldEvent<Game>, void, undefined> {
      const signal = either(options.signal, own.signal);
      return followEvents(apiUntil(signal).readEvents, { ...own, signal });
    },
  };
}
