import type { Area } from '@kiwano/protocol';
import { emptyInputBatch, type FrameBatch, type InputBatch } from '@kiwano/rpc/messages';
import type { Outlet } from '../outlet.ts';
import { Camera, type Studio } from './camera.ts';
import { FarCrowd } from './far-crowd.ts';
import type { LookoutSettings } from './settings.ts';
import { Station } from './station.ts';

/** A proxy's cameras and requests for the far crowd, as a state machine beside `Relay`. The caller owns sockets and clocks. */
export class Lookout {
  readonly farCrowd: FarCrowd;
  readonly #cameras = new Set<Camera>();
  readonly #studio: Studio;
  readonly #toShard: (id: string, batch: InputBatch) => void;

  constructor(settings: LookoutSettings, toShard: (id: string, batch: InputBatch) => void) {
    let lastKey = 0;
    const newKey = (): number => {
      lastKey = (lastKey % (2 ** 31 - 1)) + 1;
      return lastKey;
    };
    this.#studio = { settings, stations: new Map(), nowMs: 0, newKey };
    this.#toShard = toShard;
    this.farCrowd = new FarCrowd(settings, this.#studio.stations);
  }

  get cameras(): ReadonlySet<Camera> {
    return this.#cameras;
  }

  /** Nothing is written to `outlet` before this returns. */
  addCamera(outlet: Outlet, area: Area): Camera {
    if (this.#cameras.size === 0) this.#askForZones(true);
    const camera = new Camera(this.#studio, outlet, area);
    this.#cameras.add(camera);
    return camera;
  }

  removeCamera(camera: Camera): void {
    if (!this.#cameras.delete(camera)) return;
    camera.end();
    if (this.#cameras.size === 0) this.#askForZones(false);
  }

  shardUp(id: string): void {
    const station = new Station(id);
    this.#studio.stations.set(id, station);
    if (this.#cameras.size > 0) station.wantsZone = true;
    station.tiles = this.farCrowd.tiles.all();
  }

  shardDown(id: string): void {
    const station = this.#studio.stations.get(id) as Station;
    this.#studio.stations.delete(id);
    for (const camera of this.#cameras) camera.lose(station);
  }

  fromShard(id: string, { lookout, unixMs }: FrameBatch, nowMs: number): void {
    if (!lookout) return;
    const station = this.#studio.stations.get(id) as Station;
    const { footage, zone, census } = lookout;
    this.#studio.nowMs = nowMs;
    if (census) {
      station.counts = new Map(census.tiles.map(({ key, cells }) => [key, cells]));
      station.lastTile = census.lastTile;
    } else if (this.#cameras.size > 0) {
      if (zone) station.zone = zone;
      const report = new Map(footage.map((each) => [each.key, each]));
      for (const camera of this.#cameras) camera.take(station, report, unixMs);
    }
  }

  /** Call a few times a tick. */
  flush(nowMs: number, unixMs: number): void {
    this.#studio.nowMs = nowMs;
    for (const camera of this.#cameras) camera.flush(unixMs);
    this.farCrowd.flush(nowMs, unixMs);
    for (const station of this.#studio.stations.values()) {
      const lookout = station.takeRequest();
      if (lookout) this.#toShard(station.id, { ...emptyInputBatch(), lookout });
    }
  }

  #askForZones(wanted: boolean): void {
    for (const station of this.#studio.stations.values()) [station.wantsZone, station.zone] = [wanted, undefined];
  }
}
