import type { Point } from '@kiwano/geometry';
import { fromSteps } from '@kiwano/protocol';
import type { Fleet } from './fleet.ts';
import type { Letter } from './letter.ts';

/** What is true of an id over all its logins, to hold others' views against. */
export class Identity {
  readonly id: string;
  /** All where others may have seen it. */
  readonly places = new Set<string>();
  readonly groups: string[];
  /** By number. */
  readonly letters = new Map<number, Letter>();
  /** In its latest login, and in any. */
  featured = false;
  everFeatured = false;
  x = 0;
  y = 0;
  heading = 0;
  state = 0;
  lastMessage = 0;
  readonly #fleet: Fleet;
  readonly #trail: (Point & { atMs: number })[] = [];

  constructor(id: string, fleet: Fleet, groups: string[]) {
    this.id = id;
    this.#fleet = fleet;
    this.groups = groups;
  }

  goTo(x: number, y: number) {
    Object.assign(this, { x, y });
    this.places.add(`${this.shown.x} ${this.shown.y}`);
    this.#trail.push({ x, y, atMs: this.#fleet.clock.nowMs });
  }

  /** Where it has been from one time to another. Undefined if it was nowhere yet at first. */
  trail(fromMs: number, toMs = Infinity): Point[] | undefined {
    const first = this.#trail.findLastIndex(({ atMs }) => atMs <= fromMs);
    return first < 0 ? undefined : this.#trail.slice(first).filter(({ atMs }) => atMs <= toMs);
  }

  everWas(where: (point: Point) => boolean) {
    return this.#trail.some(where);
  }

  /** As others see it. */
  get shown() {
    return this.#fleet.shown(this);
  }

  get pose() {
    return { x: fromSteps(this.x), y: fromSteps(this.y), heading: this.heading };
  }
}
