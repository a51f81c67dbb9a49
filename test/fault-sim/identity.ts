import type { Point } from '@kiwano/geometry';
import type { Fleet } from './fleet.ts';
import type { Letter } from './letter.ts';
import type { Login } from './login.ts';

/** What is true of an id over all its logins, to hold others' views against. */
export class Identity {
  readonly id: string;
  /** All where others may have seen it. */
  readonly places = new Set<string>();
  readonly groups: string[];
  /** By number. */
  readonly letters = new Map<number, Letter>();
  readonly capacity: number;
  /** The last that was let in, and the last that was begun. */
  login: Login | undefined;
  lastTry: Login | undefined;
  /** Where the server has put it while its client was away. */
  owedTeleport: Point | undefined;
  everFeatured = false;
  x = 0;
  y = 0;
  heading = 0;
  state = 0;
  lastMessage = 0;
  readonly #possible: Point[] = [];
  readonly #fleet: Fleet;
  readonly #trail: (Point & { atMs: number })[] = [];

  constructor(id: string, fleet: Fleet, groups: string[], capacity = 0) {
    this.capacity = capacity;
    this.id = id;
    this.#fleet = fleet;
    this.groups = groups;
  }

  get featured() {
    return this.login?.featured ?? false;
  }

  welcome(login: Login, { x, y }: Point, resumed: boolean) {
    this.login = login;
    if (!resumed) this.owedTeleport = undefined;
    this.goTo(x, y);
  }

  /** For a join or a teleport, which may or may not take effect. */
  mayBeAt(point: Point) {
    const { x, y } = this.#fleet.shown(point);
    this.places.add(`${x} ${y}`);
    this.#possible.push({ x: point.x, y: point.y });
  }

  goTo(x: number, y: number) {
    Object.assign(this, { x, y });
    this.mayBeAt(this);
    this.#trail.push({ x, y, atMs: this.#fleet.time.nowMs });
  }

  /** Where it has been from one time to another. Undefined if it was nowhere yet at first. */
  trail(fromMs: number, toMs = Infinity): Point[] | undefined {
    const first = this.#trail.findLastIndex(({ atMs }) => atMs <= fromMs);
    return first < 0 ? undefined : this.#trail.slice(first).filter(({ atMs }) => atMs <= toMs);
  }

  everWas(where: (point: Point) => boolean) {
    return this.#possible.some(where);
  }

  /** As others see it. */
  get shown() {
    return this.#fleet.shown(this);
  }
}
