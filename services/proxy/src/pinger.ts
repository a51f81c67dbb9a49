/** All pings at once would hold up a tick, so they are spread over the interval in groups about this far apart. */
const GROUP_EVERY_MS = 130;

interface Pinged {
  checkAlive(): void;
}

/** Checks that each connection is alive, once in every interval. */
export class Pinger {
  readonly #groups: Set<Pinged>[];
  readonly #timer: NodeJS.Timeout;
  #added = 0;
  #checked = 0;

  constructor(intervalMs: number) {
    this.#groups = Array.from({ length: Math.ceil(intervalMs / GROUP_EVERY_MS) }, () => new Set());
    // After a stall of our own, the pongs that wait in the sockets must be read first.
    this.#timer = setInterval(() => setImmediate(() => this.#checkNext()), intervalMs / this.#groups.length);
  }

  /** Returns how to take it out again. */
  add(connection: Pinged): () => void {
    const group = this.#groups[this.#added++ % this.#groups.length];
    group.add(connection);
    return () => group.delete(connection);
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #checkNext(): void {
    for (const connection of this.#groups[this.#checked++ % this.#groups.length]) connection.checkAlive();
  }
}
