import { NO_SLOT } from '../border/handles.ts';
import { type AvatarTable, HOSTED } from '../table/avatar-table.ts';

/** A session can be in any cell of a bucket of this many. */
const WAYS = 4;

/** Spreads the proxies' sessions, which all count up from the same number. */
const ROUTE_STRIDE = 0x9e3779b1;

/**
 * Finds a hosted avatar's slot by its session without visiting a map or the avatar's object, which are seldom in the
 * processor's cache. A cell counts only if the table agrees with it, so nobody has to keep the cells true.
 */
export class SlotCache {
  readonly #table: AvatarTable;
  #cells = new Int32Array(WAYS);

  constructor(table: AvatarTable) {
    this.#table = table;
  }

  /** `NO_SLOT` says only that the session is not cached. */
  find(route: number, session: number): number {
    const table = this.#table;
    const home = this.#homeOf(route, session);
    for (let way = 0; way < WAYS; way++) {
      const slot = this.#cells[home ^ way];
      if (
        slot < table.size &&
        table.session[slot] === session &&
        table.route[slot] === route &&
        table.owner[slot] === HOSTED
      )
        return slot;
    }
    return NO_SLOT;
  }

  /** Call for a hosted slot that was not found. */
  add(slot: number): void {
    const { route, session, hostedCount } = this.#table;
    if (this.#cells.length < 2 * hostedCount) this.#cells = new Int32Array(2 ** Math.ceil(Math.log2(2 * hostedCount)));
    const home = this.#homeOf(route[slot], session[slot]);
    let way = 0;
    while (way < WAYS && this.#isInUse(home ^ way)) way++;
    this.#cells[home ^ (way % WAYS)] = slot;
  }

  #homeOf(route: number, session: number): number {
    return (session + Math.imul(route, ROUTE_STRIDE)) & (this.#cells.length - 1);
  }

  #isInUse(cell: number): boolean {
    const { size, owner, route, session } = this.#table;
    const slot = this.#cells[cell];
    return slot < size && owner[slot] === HOSTED && (this.#homeOf(route[slot], session[slot]) ^ cell) < WAYS;
  }
}
