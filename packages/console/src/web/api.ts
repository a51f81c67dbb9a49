import { DEFAULT_SPACE } from '@kiwano/protocol';

/** Longer than the allocator tries. */
const TIMEOUT_MS = 10_000;
const STORED_KEY = 'kiwano-key';

export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** The allocator that served the page, under whatever path an ingress gives it. */
export class Api {
  readonly base = new URL(location.origin + location.pathname.replace(/\/?$/, '/'));
  #key = sessionStorage.getItem(STORED_KEY) ?? undefined;
  #space: string = DEFAULT_SPACE;
  readonly #spaceListeners: (() => void)[] = [];

  /** The space on the map, which every poll asks about. */
  get space(): string {
    return this.#space;
  }

  set space(space: string) {
    if (space === this.#space) return;
    this.#space = space;
    for (const listener of this.#spaceListeners) listener();
  }

  onSpaceChange(listener: () => void): void {
    this.#spaceListeners.push(listener);
  }

  get key(): string | undefined {
    return this.#key;
  }

  /** It lasts as long as the tab. */
  set key(key: string | undefined) {
    this.#key = key;
    if (key) sessionStorage.setItem(STORED_KEY, key);
    else sessionStorage.removeItem(STORED_KEY);
  }

  /** Takes a key out of the address bar, where it would end up in screenshots and copied links. */
  takeKeyFromLink(): void {
    // A plus sign in a key is no space.
    const key = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('key');
    if (!key) return;
    this.key = /^[!-~]+$/.test(key) ? key : undefined;
    history.replaceState(null, '', location.href.split('#')[0]);
  }

  async request(path: string, method: string = 'GET', body?: object): Promise<Response> {
    const headers = { authorization: `Bearer ${this.#key}`, ...(body && { 'content-type': 'application/json' }) };
    const response = await fetch(new URL(path, this.base), {
      method,
      headers,
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.ok) return response;
    const refusal = await response.json().catch(() => undefined);
    throw new ApiError(response.status, refusal?.message ?? `the allocator answered ${response.status}`);
  }

  /** Asks again and again, while there is a key, the tab is seen, and `query` gives one. Otherwise it tells of nothing. */
  poll<Reply>(
    path: string,
    everyMs: number,
    query: () => Record<string, string> | undefined,
    tell: (reply: Reply | undefined) => void,
  ): void {
    const ask = async (): Promise<void> => {
      const space = this.#space;
      const asked = this.#key && !document.hidden ? query() : undefined;
      // The feed's watcher tells of an allocator that does not answer.
      const reply = asked && (await this.get<Reply>(path, { ...asked, space }).catch(() => undefined));
      if (space === this.#space) tell(reply);
      setTimeout(ask, everyMs);
    };
    this.onSpaceChange(() => tell(undefined));
    void ask();
  }

  async get<Reply>(path: string, query: Record<string, string>): Promise<Reply> {
    return (await this.request(`${path}?${new URLSearchParams(query)}`)).json();
  }
}
