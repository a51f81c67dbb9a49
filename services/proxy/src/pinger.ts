/** All pings at once would hold up a tick, so they are spread over the interval in groups about this far apart. */
const GROUP_EVERY_MS = 130;

interface Pinged {
  checkAlive(): void;
}

/** Checks that each connection is alive, once in every interval. */
export class Pinger {
  readonly #groups: Set<Pinged>[];
  readonly #stepMs: number;
  /** It runs only while there are connections. */
  #timer: NodeJS.Timeout | undefined;
  #size = 0;
  #added = 0;
  #checked = 0;

  constructor(intervalMs: number) {
    this.#groups = Array.from({ length: Math.ceil(intervalMs / GROUP_EVERY_MS) }, () => new Set());
    this.#stepMs = intervalMs / this.#groups.length;
  }

  /** Returns how to take it out again. */
  add(connection: Pinged): () => void {
    const group = this.#groups[this.#added++ % this.#groups.length];
    group.add(connection);
    this.#size++;
    // After a stall of our own, the pongs that wait in the sockets must be read first.
    this.#timer ??= setInterval(() => setImmediate(() => this.#checkNext()), this.#stepMs);
    return () => {
      if (group.delete(connection) && --this.#size === 0) this.stop();
    };
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  #checkNext(): void {
    for (const connection of this.#groups[this.#checked++ % this.#groups.length]) connection.checkAlive();
  }
}
