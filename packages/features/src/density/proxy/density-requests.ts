import { mayName } from '@kiwano/auth/claims';
import type { StepArea } from '@kiwano/geometry';
import { type Area, replyRecord, toSteps } from '@kiwano/protocol';
import {
  inPublicForm,
  inSteps,
  NOT_YOUR_SPACE,
  Player,
  type ProxyContext,
  type ProxyFeature,
  type Requester,
} from '@kiwano/proxy-core';
import { DensityReport, TileChanges } from '../messages.pb.ts';
import { type Eye, type Grid, Grids } from './grid.ts';
import { type SharedTile, Tiles } from './tiles.ts';

const EVERY_MS = 1000;

/** A grid waits no longer for a shard that has yet to count it. */
const PATIENCE_MS = 3000;

type Parts = Pick<ProxyContext, 'settings' | 'meter' | 'links' | 'toShard'>;

/** A gateway may name any space, and a camera's connection has checked its own token. */
const mayCount = (requester: Requester, space: string): boolean =>
  space === requester.space || !(requester instanceof Player) || mayName(requester.pass, space);

interface Plan {
  space: string;
  grid: Grid;
  tiles: SharedTile[];
  sinceMs: number;
  shown: boolean;
}

interface GridRequest {
  area: StepArea;
  /** Without one, the grids follow the requester from space to space. */
  space: string | undefined;
  plan?: Plan;
  /** The area has moved since the plan. */
  outdated?: boolean;
  dueMs: number;
}

/** Sends each requester a grid about once a second, from counts that all share. */
export class DensityRequests implements ProxyFeature {
  readonly requests: ProxyFeature['requests'] = {
    density: ({ area, space, ref }, requester) => {
      const refusal = requester.limiter.spend(0);
      if (refusal) return refusal;
      if (area && space !== undefined && !mayCount(requester, space)) return NOT_YOUR_SPACE;
      if (area) this.#watch(requester, area, space);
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

  needsShard(): boolean {
    return this.#requests.size > 0;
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
  #watch(requester: Requester, asked: Area, space: string | undefined): void {
    const area = inSteps(asked);
    const request = this.#requests.get(requester);
    if (request) Object.assign(request, { area, space });
    else {
      this.#requests.set(requester, { area, space, dueMs: 0 });
      this.#due.add(requester);
    }
    if (request?.plan?.shown === false) request.outdated = true;
    else this.#moved.add(requester);
  }

  #sendGrids(nowMs: number, unixMs: number): void {
    this.#parts.links.openAll();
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
      const space = request.space ?? requester.space;
      if (!mayCount(requester, space)) {
        this.disconnected(requester);
        continue;
      }
      if (request.plan?.space !== space) this.#plan(requester, nowMs);
      const plan = request.plan as Plan;
      const { grid, tiles, sinceMs } = plan;
      if (!this.#tiles.areCounted(tiles) && nowMs - sinceMs < PATIENCE_MS) continue;
      const eye = this.#eyeOf(requester, space);
      // Everybody in a space with a range is beyond the range of an avatar in another space.
      const blind = requester instanceof Player && space !== requester.space && this.#tiles.areRanged(tiles);
      const name = [...Object.values(grid), blind, space].join();
      const record = (!eye && records.get(name)) || this.#record(grid, blind ? [] : tiles, eye, unixMs);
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
    const space = request.space ?? requester.space;
    const grid = this.#grids.over(request.area, this.#eyeOf(requester, space));
    request.plan = { space, grid, tiles: this.#tiles.acquire(space, grid), sinceMs: nowMs, shown: false };
    request.outdated = false;
    this.#tiles.release(old?.tiles ?? []);
  }

  #eyeOf(requester: Requester, space: string): Eye | undefined {
    if (!(requester instanceof Player) || requester.space !== space) return undefined;
    const { x, y, space: record } = requester.session;
    const range = record?.range ?? this.#parts.settings.range;
    return range === undefined ? undefined : { x, y, range: toSteps(range) };
  }

  #record(grid: Grid, tiles: SharedTile[], eye: Eye | undefined, time: number): Uint8Array {
    const counts = this.#tiles.count(grid, tiles);
    if (eye) this.#grids.hideBeyondRange(grid, counts, eye);
    const area = inPublicForm(this.#grids.boundsOf(grid), this.#parts.settings.geometry);
    return replyRecord({ type: 'density', time, area, columns: grid.columns, rows: grid.rows, counts });
  }
}
