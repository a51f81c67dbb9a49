import type { Point, Vector } from '@kiwano/geometry';
import { squaredGap, type Tiling } from '../tiling.ts';
import { type Copy, type FollowedTile, isLoaded, type TileViewer, type Whereabouts } from './copy.ts';
import type { FollowedTiles } from './followed-tiles.ts';
import type { ObjectChannel } from './object-channel.ts';

/** A viewer scans its tiles after it has gone this share of the range. In between, only the rim can change sides. */
const MARGIN = 1 / 4;

/** A full view is the nearest objects, and any step or change may alter which those are. */
const FULL_SCAN_INTERVAL_MS = 500;

/** What all viewers of a proxy share. */
export interface ViewerParts {
  readonly tiling: Tiling;
  readonly tiles: FollowedTiles;
  /** The range, as a chord. */
  readonly range: number;
  readonly limit: number;
  /** Those who are due a scan, in turn. */
  readonly due: Set<Viewer>;
}

/** The objects that one avatar sees, for as long as it stays in one space. */
export class Viewer implements TileViewer {
  readonly objectChannel: ObjectChannel;
  seen = new Set<Copy>();
  /** The last round in which its avatar was present. */
  round = 0;
  readonly #shared: ViewerParts;
  readonly #eye: Point;
  /** The eye's last position, and the same as a point. */
  #x = Number.NaN;
  #y = Number.NaN;
  #point: Vector = [0, 0, 0];
  /** Where it last scanned, and all that has been within the margin of the range from there. */
  #anchor: Vector | undefined;
  #rim: Copy[] = [];
  #rimLimit = 0;
  /** Whether `seen` is all that is in range of `#point`. Only an object that has changed sides then needs a look. */
  #exact = false;
  #tiles: FollowedTile[] = [];
  #full = false;
  #scannedAtMs = -Infinity;

  constructor(shared: ViewerParts, eye: Point, objectChannel: ObjectChannel) {
    this.#shared = shared;
    this.#eye = eye;
    this.objectChannel = objectChannel;
    objectChannel.members.add(this);
    this.lookAgain();
  }

  get loaded(): boolean {
    return (this.#full || !this.#shared.due.has(this)) && this.#tiles.every(isLoaded);
  }

  lookAgain(): void {
    this.#exact = false;
    this.#shared.due.add(this);
  }

  isInRange(point: Vector): boolean {
    return squaredGap(point, this.#point) <= this.#shared.range ** 2;
  }

  followEye(): void {
    if (this.#eye.x === this.#x && this.#eye.y === this.#y) return;
    const point = this.#readEye();
    if (!this.#exact || this.#isAdrift(point)) this.#shared.due.add(this);
    else this.#stepTo(point, this.#rim);
  }

  consider(copy: Copy, was: Whereabouts): void {
    const gap = this.#gapTo(copy, this.#anchor as Vector);
    const shifted = was.x !== copy.x || was.y !== copy.y || was.z !== copy.z;
    if (shifted && copy.tile && this.#isOnRim(gap) && this.#rim.push(copy) > this.#rimLimit) this.#shared.due.add(this);
    const edge = this.#shared.range ** 2;
    if (this.#exact && this.#gapTo(copy, this.#point) > edge && !(this.#gapTo(was, this.#point) <= edge)) return;
    const saw = this.seen.has(copy);
    // Even if it is new to this avatar, its gateway may have it through another.
    if (this.#decide(copy)) this.objectChannel.change(copy);
    if (saw && this.#full) this.lookAgain();
  }

  /** Returns how many objects it has looked at, or undefined if it must wait. */
  scan(nowMs: number): number | undefined {
    const { range, limit } = this.#shared;
    const point = this.#readEye();
    if (this.#full && nowMs - this.#scannedAtMs < FULL_SCAN_INTERVAL_MS && !this.#isAdrift(point)) return undefined;
    const walked = this.#exact && squaredGap(point, this.#point) < (MARGIN * range) ** 2;
    this.#anchor = point;
    this.#scannedAtMs = nowMs;
    this.#follow(this.#shared.tiling.around(point, range * (1 + MARGIN), this.objectChannel.space), nowMs);

    const [inner, outer] = [(range * (1 - MARGIN)) ** 2, (range * (1 + MARGIN)) ** 2];
    const near: Copy[] = [];
    this.#rim = [];
    let work = 0;
    for (const { copies } of this.#tiles) {
      work += copies.size;
      for (const copy of copies) {
        const gap = this.#gapTo(copy, point);
        if (gap <= range * range) near.push(copy);
        if (gap >= inner && gap <= outer) this.#rim.push(copy);
      }
    }
    this.#rimLimit = 2 * this.#rim.length + 64;
    this.#full = near.length > limit;
    this.#exact = !this.#full;
    if (walked && near.length + this.#rim.length <= limit) this.#stepTo(point, this.#rim);
    else {
      this.#point = point;
      this.#see(new Set(this.#full ? this.#nearest(near) : near));
    }
    return work + 10 * near.length;
  }

  end(nowMs: number): void {
    if (this.objectChannel.channel.shared) this.#see(new Set());
    this.#follow([], nowMs);
    this.objectChannel.members.delete(this);
    this.#shared.due.delete(this);
  }

  #stepTo(point: Vector, rim: Copy[]): void {
    const [from, edge] = [this.#point, this.#shared.range ** 2];
    this.#point = point;
    for (const copy of rim) if (this.#gapTo(copy, from) > edge !== this.#gapTo(copy, point) > edge) this.#decide(copy);
  }

  #readEye(): Vector {
    ({ x: this.#x, y: this.#y } = this.#eye);
    return this.#shared.tiling.pointOf(this.#x, this.#y);
  }

  #isAdrift(point: Vector): boolean {
    return !this.#anchor || squaredGap(point, this.#anchor) >= (MARGIN * this.#shared.range) ** 2;
  }

  #gapTo({ x, y, z }: Whereabouts, point: Vector): number {
    return (x - point[0]) ** 2 + (y - point[1]) ** 2 + (z - point[2]) ** 2;
  }

  #isOnRim(gap: number): boolean {
    const { range } = this.#shared;
    return gap >= (range * (1 - MARGIN)) ** 2 && gap <= (range * (1 + MARGIN)) ** 2;
  }

  /** Returns whether the object is in view now. */
  #decide(copy: Copy): boolean {
    const { range, limit } = this.#shared;
    if (!copy.tile || this.#gapTo(copy, this.#point) > range * range) {
      if (this.seen.delete(copy)) this.objectChannel.leave(copy);
      return false;
    }
    if (this.seen.has(copy)) return true;
    if (this.seen.size >= limit) {
      this.#full = true;
      this.lookAgain();
      return false;
    }
    this.seen.add(copy);
    this.objectChannel.enter(copy);
    return true;
  }

  #nearest(copies: Copy[]): Copy[] {
    const { limit } = this.#shared;
    const gaps = Float64Array.from(copies, (copy) => this.#gapTo(copy, this.#point));
    const edge = gaps.toSorted()[limit - 1];
    // Of those on one spot, the ones in view stay.
    const onEdge = copies.filter((_, index) => gaps[index] === edge);
    const [kept, fresh] = [true, false].map((seen) => onEdge.filter((copy) => this.seen.has(copy) === seen));
    return [...copies.filter((_, index) => gaps[index] < edge), ...kept, ...fresh].slice(0, limit);
  }

  #see(now: Set<Copy>): void {
    for (const copy of this.seen) if (!now.has(copy)) this.objectChannel.leave(copy);
    for (const copy of now) if (!this.seen.has(copy)) this.objectChannel.enter(copy);
    this.seen = now;
  }

  #follow(names: string[], nowMs: number): void {
    const { tiles } = this.#shared;
    for (const tile of this.#tiles) if (!names.includes(tile.name)) tiles.unfollow(tile, this, nowMs);
    this.#tiles = names.map((name) => tiles.follow(name, this));
  }
}
