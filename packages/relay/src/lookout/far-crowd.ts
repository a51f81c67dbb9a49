import type { Point } from '@kiwano/geometry';
import { type Area, replyRecord } from '@kiwano/protocol';
import type { StepArea } from '@kiwano/rpc/messages';
import { inPublicForm, inSteps } from './areas.ts';
import { type Grid, Grids } from './grid.ts';
import type { LookoutSettings } from './settings.ts';
import type { Station } from './station.ts';
import { type SharedTile, Tiles } from './tiles.ts';

const EVERY_MS = 1000;

/** A grid waits no longer for a shard that has yet to count it. */
const PATIENCE_MS = 3000;

/** A client that asks for the far crowd. */
export interface Onlooker {
  /** For an avatar: where it is, in steps. It learns nothing of anybody beyond its range from there. */
  readonly eye?: Point;
  /** Gets a record, which others may share. It may drop it. */
  show(record: Uint8Array): void;
}

interface Request {
  area: StepArea;
  plan?: { grid: Grid; tiles: SharedTile[]; sinceMs: number; shown: boolean };
  /** The area has moved since the plan. */
  outdated?: boolean;
  dueMs: number;
}

/** Sends each onlooker a grid about once a second, from counts that all share. */
export class FarCrowd {
  /** The grids sent so far. */
  sent = 0;
  readonly tiles: Tiles;
  readonly #settings: LookoutSettings;
  readonly #grids: Grids;
  readonly #requests = new Map<Onlooker, Request>();
  /** Those whose grid is to be laid anew. */
  readonly #moved = new Set<Onlooker>();
  /** In the order of their turns, which are spread over the second as their requests were. */
  readonly #resting = new Set<Onlooker>();
  readonly #due = new Set<Onlooker>();

  constructor(settings: LookoutSettings, stations: Map<string, Station>) {
    this.#settings = settings;
    this.#grids = new Grids(settings);
    this.tiles = new Tiles(stations, this.#grids);
  }

  get size(): number {
    return this.#requests.size;
  }

  /** Begins or moves a request. A grid that is being counted is shown first, or a client that pans would never get one. */
  watch(onlooker: Onlooker, asked: Area): void {
    const area = inSteps(asked);
    const request = this.#requests.get(onlooker);
    if (request) request.area = area;
    else {
      this.#requests.set(onlooker, { area, dueMs: 0 });
      this.#due.add(onlooker);
    }
    if (request?.plan?.shown === false) request.outdated = true;
    else this.#moved.add(onlooker);
  }

  end(onlooker: Onlooker): void {
    this.tiles.release(this.#requests.get(onlooker)?.plan?.tiles ?? []);
    for (const group of [this.#requests, this.#moved, this.#resting, this.#due]) group.delete(onlooker);
  }

  flush(nowMs: number, unixMs: number): void {
    if (this.#requests.size === 0) return;
    for (const onlooker of this.#moved) this.#plan(onlooker, nowMs);
    this.#moved.clear();
    for (const onlooker of this.#resting) {
      if ((this.#requests.get(onlooker) as Request).dueMs > nowMs) break;
      this.#resting.delete(onlooker);
      this.#due.add(onlooker);
    }
    const records = new Map<string, Uint8Array>();
    for (const onlooker of this.#due) {
      const request = this.#requests.get(onlooker) as Request;
      const plan = request.plan as NonNullable<Request['plan']>;
      const { grid, tiles, sinceMs } = plan;
      if (!this.tiles.areCounted(tiles) && nowMs - sinceMs < PATIENCE_MS) continue;
      const eye = this.#settings.range === undefined ? undefined : onlooker.eye;
      const name = Object.values(grid).join();
      const record = (!eye && records.get(name)) || this.#record(grid, tiles, eye, unixMs);
      if (!eye) records.set(name, record);
      if (eye || request.outdated) this.#moved.add(onlooker);
      plan.shown = true;
      request.dueMs = nowMs + EVERY_MS;
      this.#due.delete(onlooker);
      this.#resting.add(onlooker);
      this.sent++;
      onlooker.show(record);
    }
  }

  #plan(onlooker: Onlooker, nowMs: number): void {
    const request = this.#requests.get(onlooker) as Request;
    const old = request.plan;
    const grid = this.#grids.over(request.area, onlooker.eye);
    request.plan = { grid, tiles: this.tiles.acquire(grid), sinceMs: nowMs, shown: false };
    request.outdated = false;
    this.tiles.release(old?.tiles ?? []);
  }

  #record(grid: Grid, tiles: SharedTile[], eye: Point | undefined, time: number): Uint8Array {
    const counts = this.tiles.count(grid, tiles);
    if (eye) this.#grids.hideBeyondRange(grid, counts, eye);
    const area = inPublicForm(this.#grids.boundsOf(grid), this.#settings.geometry);
    return replyRecord({ type: 'density', time, area, columns: grid.columns, rows: grid.rows, counts });
  }
}
