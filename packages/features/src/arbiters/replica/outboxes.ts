import type { Clock } from '@kiwano/runtime/pure';
import type { ArbiterToProxy } from '../messages.pb.ts';
import type { Route } from './member-routes.ts';

type Write = (message: ArbiterToProxy) => void;

function emptyToProxy(): ArbiterToProxy {
  return { status: undefined, news: [], answers: [], mail: [], list: undefined, lookups: [] };
}

/** What a replica sends to each linked proxy at the end of this turn of the event loop. */
export class Outboxes {
  readonly #clock: Clock;
  readonly #send: (proxy: string, message: ArbiterToProxy) => void;
  readonly #byProxy = new Map<string, ArbiterToProxy | undefined>();
  #last: Promise<void> = Promise.resolve();

  constructor(clock: Clock, send: (proxy: string, message: ArbiterToProxy) => void) {
    this.#clock = clock;
    this.#send = send;
  }

  get proxies(): string[] {
    return [...this.#byProxy.keys()];
  }

  open(proxy: string): void {
    this.#byProxy.set(proxy, undefined);
  }

  close(proxy: string): void {
    this.#byProxy.delete(proxy);
  }

  /** Returns the proxies of the route that are linked. */
  write(route: Route, write: Write): string[] {
    const linked = route?.filter((proxy) => this.#byProxy.has(proxy)) ?? this.proxies;
    for (const proxy of linked) write(this.#byProxy.get(proxy) ?? this.#begin(proxy));
    return linked;
  }

  /** Keeps the order of these calls, although some routes take a moment to find. */
  writeInTurn(route: Route | Promise<Route>, write: Write): void {
    this.#last = Promise.all([route, this.#last]).then(([found]) => void this.write(found, write));
  }

  /** In its turn, and at once with all that waits, because a message has room for one list. */
  sendList(proxy: string, list: ArbiterToProxy['list']): void {
    this.writeInTurn([proxy], (message) => {
      message.list = list;
      this.#flush(proxy, message);
    });
  }

  #begin(proxy: string): ArbiterToProxy {
    const message = emptyToProxy();
    this.#byProxy.set(proxy, message);
    this.#clock.soon(() => this.#flush(proxy, message));
    return message;
  }

  #flush(proxy: string, message: ArbiterToProxy): void {
    if (this.#byProxy.get(proxy) !== message) return;
    this.#byProxy.set(proxy, undefined);
    this.#send(proxy, message);
  }
}
