import { EXCHANGE_LIMITS, type Exchange, type ExchangeReply } from '../store/exchange.ts';

/**
 * Asks a partition which tiles have changed. It takes the store's list while that is no longer than the list of held
 * tiles, and otherwise names those. So a poll costs little in a quiet world, and never more than the shard holds.
 */
export class TilePoll {
  readonly #held: ReadonlyMap<string, unknown>;
  /** The version up to which every change of a held tile is known. */
  #listed = 0;
  #byName = false;
  /** The tiles that are left to name, and the store's last version when the first were named. */
  #pass: { names: string[]; upTo?: number } | undefined;

  constructor(held: ReadonlyMap<string, unknown>) {
    this.#held = held;
  }

  next(): Pick<Exchange, 'since' | 'maxTouched' | 'among'> {
    const since = this.#held.size > 0 && this.#listed > 0 ? this.#listed : Number.MAX_SAFE_INTEGER;
    if (!this.#byName) return { since, maxTouched: this.#held.size };
    this.#pass ??= { names: [...this.#held.keys()] };
    return { since, among: this.#pass.names.slice(0, EXCHANGE_LIMITS.touched) };
  }

  /** Of any exchange. Returns true if the poll is not complete. */
  read({ since, maxTouched = 0 }: Exchange, { touched, changed, last }: ExchangeReply): boolean {
    if (since === undefined) {
      this.#listed ||= last;
      return false;
    }
    if (this.#pass) {
      this.#pass.upTo ??= last;
      this.#pass.names.splice(0, EXCHANGE_LIMITS.touched);
      if (this.#pass.names.length > 0) return true;
      [this.#listed, this.#pass] = [this.#pass.upTo, undefined];
      this.#byName = changed > this.#held.size;
      return false;
    }
    this.#byName = changed > maxTouched;
    if (this.#byName) return true;
    const more = touched.length < changed;
    // One change can give two tiles the same revision, and the list may end between them.
    this.#listed = more ? touched[touched.length - 1].revision - 1 : last;
    return more;
  }
}
