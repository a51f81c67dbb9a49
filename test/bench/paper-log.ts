export interface Step {
  x: number;
  y: number;
  sentMs: number;
  /** The time of the first update that showed it, and when that came. */
  seenAt?: number;
  arrivedMs?: number;
}

const [X, Y, SENT, SEEN, ARRIVED, PREVIOUS, WIDTH] = [0, 1, 2, 3, 4, 5, 6];
const NONE = -1;

const orAbsent = (value: number) => (Number.isNaN(value) ? undefined : value);

/** Every position that was sent, in one array. An object for each would keep the garbage collector busy. */
export class StepLog {
  readonly #latest: Int32Array;
  #rows = new Float64Array(WIDTH << 20);
  #end = 0;

  constructor(avatars: { x: number; y: number }[]) {
    this.#latest = new Int32Array(avatars.length).fill(NONE);
    for (const [index, { x, y }] of avatars.entries()) this.sent(index, x, y, 0, 0);
  }

  sent(index: number, x: number, y: number, sentMs: number, seenAt = Number.NaN) {
    const at = this.#end;
    if (at === this.#rows.length) {
      const larger = new Float64Array(2 * at);
      larger.set(this.#rows);
      this.#rows = larger;
    }
    const rows = this.#rows;
    rows[at + X] = x;
    rows[at + Y] = y;
    rows[at + SENT] = sentMs;
    rows[at + SEEN] = seenAt;
    rows[at + ARRIVED] = Number.NaN;
    rows[at + PREVIOUS] = this.#latest[index];
    this.#latest[index] = at;
    this.#end += WIDTH;
  }

  /** An update of this time showed the avatar here. */
  seen(index: number, x: number, y: number, time: number, nowMs: number) {
    const rows = this.#rows;
    let at = this.#latest[index];
    while (at !== NONE && (rows[at + X] !== x || rows[at + Y] !== y)) at = rows[at + PREVIOUS];
    if (at === NONE || rows[at + SEEN] <= time) return;
    rows[at + SEEN] = time;
    if (Number.isNaN(rows[at + ARRIVED])) rows[at + ARRIVED] = nowMs;
  }

  countSent(fromMs: number, toMs: number) {
    let count = 0;
    for (let at = SENT; at < this.#end; at += WIDTH) count += +(this.#rows[at] >= fromMs && this.#rows[at] < toMs);
    return count;
  }

  /** Each avatar's steps, oldest first. */
  trails(): Step[][] {
    const rows = this.#rows;
    return Array.from(this.#latest, (latest) => {
      const trail: Step[] = [];
      for (let at = latest; at !== NONE; at = rows[at + PREVIOUS]) {
        const [seenAt, arrivedMs] = [orAbsent(rows[at + SEEN]), orAbsent(rows[at + ARRIVED])];
        trail.push({ x: rows[at + X], y: rows[at + Y], sentMs: rows[at + SENT], seenAt, arrivedMs });
      }
      return trail.reverse();
    });
  }
}
