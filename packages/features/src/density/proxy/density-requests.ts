import type { Point, StepArea } from '@kiwano/geometry';
import { type Area, replyRecord } from '@kiwano/protocol';
import {
  inPublicForm,
  inSteps,
  Player,
  type ProxyContext,
  type ProxyFeature,
  type Requester,
} from '@kiwano/proxy-core';
import { DensityReport, TileChanges } from '../messages.pb.ts';
import { type Grid, Grids } from './grid.ts';
import { type SharedTile, Tiles } from './tiles.ts';

const EVERY_MS = 1000;

/** A grid waits no longer for a shard that has yet to count it. */
const PATIENCE_MS = 3000;

type Parts = Pick<ProxyContext, 'settings' | 'meter' | 'toShard'>;

/** Where an avatar is, in steps. It learns nothing of anybody beyond its range from there. */
const eyeOf = (requester: Requester): Point | undefined =>
  requester instanceof Player ? requester.session : undefined;

interface GridRequest {
  area: StepArea;
  plan?: { grid: Grid; tiles: SharedTile[]; sinceMs: number; shown: boolean };
  /** The area has moved since the plan. */
  outdated?: boolean;
  dueMs: number;
}

/** Sends each requester a grid about once a second, from counts that all share. */
export class DensityRequests implements ProxyFeature {
  readonly requests: ProxyFeature['requests'] = {
    density: ({ area, ref }, requester) => {
      const refusal = requester.limiter.spend(0);
      if (refusal) return refusal;
      if (area) this.#watch(requester, area);
      else this.disconnected(requester);
      return requester.acknowledge(ref);
    },
  };
  readonly #parts: Parts;
  readonly #tiles: Tiles;
  readonly #grids: Grids;
  readonly #requests = new Map<Requester, GridRequest>();
  /** Those whose grid is to be laid anew. */
  readonly #moved = new Set<Requester>();
  /** In the order of their turns, which are spread over the second as their requests were. */
  readonly #resting = new Set<Requester>();
  readonly #due = new Set<Requester>();

  #sent = 0;

  constructor(parts: Parts) {
    const { settings, meter } = parts;
    this.#parts = parts;
    this.#grids = new Grids(settings);
    this.#tiles = new Tiles(this.#grids);
    meter.gauge('kiwano_proxy_density_requests', 'Clients that ask for the far crowd', () => this.#requests.size);
    meter.gauge('kiwano_proxy_density_tiles', 'Tiles that shards count for them', () => this.#tiles.size);
    meter.counter('kiwano_proxy_density_grids_total', 'Grids made for clients', () => this.#sent);
  }

  shardUp(id: string): void {
    this.#tiles.shardUp(id);
  }

  shardDown(id: string): void {
    this.#tiles.shardDown(id);
  }

  fromShard(id: string, payload: Uint8Array): void {
    this.#tiles.read(id, DensityReport.decode(payload));
  }

  flush(nowMs: number, unixMs: number): void {
    if (this.#requests.size > 0) this.#sendGrids(nowMs, unixMs);
    this.#tiles.send((shard, changes) => this.#parts.toShard(shard, TileChanges, changes));
  }

  left(player: Player): void {
    this.disconnected(player);
  }

  disconnected(requester: Requester): void {
    this.#tiles.release(this.#requests.get(requester)?.plan?.tiles ?? []);
    for (const group of [this.#requests, this.#moved, this.#resting, this.#due]) group.delete(requester);
  }

  /** Begins or moves a request. A grid that is being counted is shown first, or a client that pans would never get one. */
  #watch(requester: Requester, asked: Area): void {
    const area = inSteps(asked);
    const request = this.#requests.get(requester);
    if (request) request.area = area;
    else {
      this.#requests.set(requester, { area, dueMs: 0 });
      this.#due.add(requester);
    }
    if (request?.plan?.shown === false) request.outdated = true;
    else this.#moved.add(requester);
  }

  #sendGrids(nowMs: number, unixMs: number): void {
    for (const requester of this.#moved) this.#plan(requester, nowMs);
    this.#moved.clear();
    for (const requester of this.#resting) {
      if ((this.#requests.get(requester) as GridRequest).dueMs > nowMs) break;
      this.#resting.delete(requester);
      this.#due.add(requester);
    }
    const records = new Map<string, Uint8Array>();
    for (const requester of this.#due) {
      const request = this.#requests.get(requester) as GridRequest;
      const plan = request.plan as NonNullable<GridRequest['plan']>;
      const { grid, tiles, sinceMs } = plan;
      if (!this.#tiles.areCounted(tiles) && nowMs - sinceMs < PATIENCE_MS) continue;
      const eye = this.#parts.settings.range === undefined ? undefined : eyeOf(requester);
      const name = Object.values(grid).join();
      const record = (!eye && records.get(name)) || this.#record(grid, tiles, eye, unixMs);
      if (!eye) records.set(name, record);
      if (eye || request.outdated) this.#moved.add(requester);
      plan.shown = true;
      request.dueMs = nowMs + EVERY_MS;
      this.#due.delete(requester);
      this.#resting.add(requester);
      this.#sent++;
      requester.offer(record);
    }
  }

  #plan(requester: Requester, nowMs: number): void {
    const request = this.#requests.get(requester) as GridRequest;
    const old = request.plan;
    const grid = this.#grids.over(request.area, eyeOf(requester));
    request.plan = { grid, tiles: this.#tiles.acquire(grid), sinceMs: nowMs, shown: false };
    request.outdated = false;
    this.#tiles.release(old?.tiles ?? []);
  }

  #record(grid: Grid, tiles: SharedTile[], eye: Point | undefined, time: number): Uint8Array {
    const counts = this.#tiles.count(grid, tiles);
    if (eye) this.#grids.hideBeyondRange(grid, counts, eye);
    const area = inPublicForm(this.#grids.boundsOf(grid), this.#parts.settings.geometry);
    return replyRecord({ type: 'density', time, area, columns: grid.columns, rows: grid.rows, counts });
  }
}
