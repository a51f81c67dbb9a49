import type { Clock, Timer } from '@kiwano/runtime/pure';

/** Messages to shards that wait for their replies. */
export class Tickets<Reply> {
  readonly #clock: Clock;
  readonly #waiting = new Map<number, { shard: string; timer: Timer; resolve(reply: Reply | undefined): void }>();
  #last = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Resolves to undefined if the link to the shard is lost, or no reply has come by `untilMs`. */
  wait(shard: string, untilMs: number, send: (ticket: number) => void): Promise<Reply | undefined> {
    this.#last = (this.#last + 1) >>> 0;
    const ticket = this.#last;
    return new Promise((resolve) => {
      const timer = this.#clock.after(Math.max(0, untilMs - this.#clock.nowMs()), () => this.settle(ticket, undefined));
      this.#waiting.set(ticket, { shard, timer, resolve });
      send(ticket);
    });
  }

  settle(ticket: number, reply: Reply | undefined): void {
    const waiting = this.#waiting.get(ticket);
    this.#waiting.delete(ticket);
    waiting?.timer.cancel();
    waiting?.resolve(reply);
  }

  /** Gives up on those of one shard, or on all. */
  abandon(shard?: string): void {
    for (const [ticket, waiting] of this.#waiting)
      if (shard === undefined || waiting.shard === shard) this.settle(ticket, undefined);
  }
}
