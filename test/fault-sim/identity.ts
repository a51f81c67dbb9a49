import type { Point } from '@kiwano/geometry';
import { DEFAULT_SPACE } from '@kiwano/protocol';
import type { Fleet } from './fleet.ts';
import type { Letter } from './letter.ts';
import type { Login } from './login.ts';
import type { Deed } from './secrecy.ts';
import type { Patch, Visit } from './visit.ts';

export const GROUPS = ['red', 'blue', 'green'];

function append<Key>(deeds: Map<Key, Deed[]>, key: Key, deed: Deed) {
  if (!deeds.get(key)?.push(deed)) deeds.set(key, [deed]);
}

/** What is true of an id over all its logins, to hold others' views against. */
export class Identity {
  readonly id: string;
  /** All where others may have seen it, and each of its states. */
  readonly places = new Map<string, Deed[]>();
  readonly states = new Map<number | null, Deed[]>();
  /** For each space that it may have been in, the last state that it can have had there. */
  readonly lastStates = new Map<string, number>();
  /** As its token has them. */
  readonly groups: string[];
  /** By number. */
  readonly letters = new Map<number, Letter>();
  readonly capacity: number;
  /** Every login that was begun. */
  readonly tries: Login[] = [];
  /** Those sent to the server API, which finds the avatar by its id. */
  readonly patches: Patch[] = [];
  /** The spaces of the teleports that may take effect before its client hears of them. */
  readonly sentTo: string[] = [];
  /** The last that was let in. */
  login: Login | undefined;
  /** Where the server has put it while its client was away. */
  owedTeleport: Point | undefined;
  everFeatured = false;
  space = DEFAULT_SPACE;
  x = 0;
  y = 0;
  heading = 0;
  state = 0;
  lastMessage = 0;
  readonly #possible: Point[] = [];
  readonly #fleet: Fleet;
  readonly #trail: (Point & { space: string; atMs: number })[] = [];

  constructor(id: string, fleet: Fleet, groups: string[], capacity = 0) {
    this.capacity = capacity;
    this.id = id;
    this.#fleet = fleet;
    this.groups = groups;
  }

  get featured() {
    return this.login?.featured ?? false;
  }

  get lastTry() {
    return this.tries.at(-1);
  }

  get visit(): Visit | undefined {
    return this.login?.visit;
  }

  welcome(login: Login, at: Point, space: string, resumed: boolean) {
    this.login = login;
    if (!resumed) this.owedTeleport = undefined;
    this.goTo(at, space);
  }

  /** For a request that may or may not take effect. */
  mayBeAt(point: Point, deed: Deed) {
    const { x, y } = this.#fleet.shown(point);
    append(this.places, `${x} ${y}`, deed);
    this.#possible.push({ x: point.x, y: point.y });
  }

  mayBeIn(spaces: Iterable<string>) {
    for (const space of spaces) this.lastStates.set(space, this.state);
  }

  showState(deed: Deed) {
    append(this.states, this.state, deed);
  }

  /** Where its client takes it to be. */
  goTo({ x, y }: Point, space = this.space) {
    Object.assign(this, { x, y, space });
    this.#trail.push({ x, y, space, atMs: this.#fleet.time.nowMs });
  }

  /** Where it has been from one time to another. Undefined if it was nowhere yet at first. */
  trail(fromMs: number, toMs = Infinity) {
    const first = this.#trail.findLastIndex(({ atMs }) => atMs <= fromMs);
    return first < 0 ? undefined : this.#trail.slice(first).filter(({ atMs }) => atMs <= toMs);
  }

  everWas(where: (point: Point) => boolean) {
    return this.#possible.some(where);
  }

  everIn(group: string) {
    return this.tries.some(({ visit }) => visit?.ever('groups').some((groups) => groups.includes(group)));
  }

  alwaysIn(group: string) {
    return this.tries.every(({ visit }) => !visit || visit.ever('groups').every((groups) => groups.includes(group)));
  }

  /** As others see it. */
  get shown() {
    return this.#fleet.shown(this);
  }
}
