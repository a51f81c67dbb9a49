import type { Geometry, Point } from '@kiwano/geometry';
import { DEFAULT_SPACE, toSteps } from '@kiwano/protocol';
import type { ViewChannel } from '@kiwano/proxy-core';
import type { ObjectNews, ObjectWrite, WriteOutcome } from '../messages.pb.ts';
import { fullIdIn, tileOf } from '../names.ts';
import { Tiling } from '../tiling.ts';
import { FollowedTiles } from './followed-tiles.ts';
import { ObjectChannel } from './object-channel.ts';
import { type Shards, Sources } from './sources.ts';
import { SpaceMarkers } from './space-markers.ts';
import { Viewer, type ViewerParts } from './viewer.ts';
import { Writes } from './writes.ts';

/** The objects that one flush looks at, which takes some milliseconds. Further viewers wait for the next. */
const SCAN_BUDGET = 500_000;

export interface ObjectSettings {
  geometry?: Geometry;
  objectRange: number;
  maxObjectsInView: number;
}

/** An avatar's position in steps, and its space if that is not `default`. */
type Placed = Point & { readonly spaceName?: string };

/** A proxy's avatars. `Sessions` is one. */
export interface Crowd<Eye extends Placed> {
  connected(): Iterable<Eye>;
  channelOf(eye: Eye): ViewChannel;
}

/**
 * A proxy's part in the objects. It follows the tiles around its avatars, works out
 * who sees what, and takes writes to their coordinators. It does nothing until a shard says that the world has objects.
 */
export class ObjectViews<Eye extends Placed = Placed> {
  readonly tiling: Tiling;
  readonly #crowd: Crowd<Eye>;
  readonly #sources: Sources;
  readonly #tiles: FollowedTiles;
  readonly #markers: SpaceMarkers;
  readonly #writes: Writes;
  readonly #shared: ViewerParts;
  readonly #viewers = new Map<Eye, Viewer>();
  readonly #channels = new Set<ObjectChannel>();
  /** Those of each gateway, by space. */
  readonly #ofGateways = new WeakMap<ViewChannel, Map<string, ObjectChannel>>();
  #worldHasObjects = false;
  #round = 0;

  constructor(settings: ObjectSettings, crowd: Crowd<Eye>, shards: Shards) {
    const range = toSteps(settings.objectRange);
    const tiling = new Tiling(settings.geometry, range);
    this.tiling = tiling;
    this.#crowd = crowd;
    this.#sources = new Sources(tiling, shards);
    this.#tiles = new FollowedTiles(tiling, this.#sources);
    this.#markers = new SpaceMarkers(this.#tiles);
    this.#writes = new Writes(tiling, this.#sources, this.#tiles);
    const limit = settings.maxObjectsInView;
    this.#shared = { tiling, tiles: this.#tiles, range: tiling.chordOf(range), limit, due: new Set() };
  }

  get counts(): { copies: number; tiles: number; writes: number } {
    return { copies: this.#tiles.copies.size, tiles: this.#tiles.byName.size, writes: this.#writes.size };
  }

  /** 0 for an object that no avatar here is near. */
  stateBytesOf(write: ObjectWrite): number {
    return this.#tiles.copies.get(fullIdIn(write))?.object.state.length ?? 0;
  }

  /** How many avatars here, apart from the writer, are in range of the object before or after a write. */
  countViewers(write: ObjectWrite, writer?: Eye): number {
    const own = writer && this.#viewers.get(writer);
    const countAt = (place: { x: number; y: number; spot: string } | undefined): number => {
      if (!place) return 0;
      const point = this.tiling.pointOf(place.x, place.y);
      let count = 0;
      for (const viewer of this.#tiles.byName.get(tileOf(place.spot, this.tiling.depth))?.viewers ?? [])
        if (viewer !== own && viewer.isInRange(point)) count++;
      return count;
    };
    return Math.max(countAt(this.#tiles.copies.get(fullIdIn(write))?.object), countAt(write.content));
  }

  needsShard(id: string): boolean {
    for (const { server, standby } of this.#tiles.byName.values()) if (server === id || standby === id) return true;
    return this.#writes.awaits(id);
  }

  shardDown(id: string): void {
    this.#sources.unlink(id, this.#tiles.byName.values());
    this.#writes.shardDown(id);
  }

  fromShard(id: string, news: ObjectNews, nowMs: number): void {
    if (news.site) this.#worldHasObjects = true;
    this.#sources.readSites(id, news);
    for (const ofTile of news.tiles) this.#tiles.read(id, ofTile, nowMs);
    for (const outcome of news.outcomes) this.#writes.read(id, outcome, nowMs);
  }

  /** It goes out with the next `flush`, as a message for each would cost more than the write. `answer` is called once, from a `flush`, and never with `stale`. */
  write(write: ObjectWrite, answer: (outcome: WriteOutcome) => void, nowMs: number): void {
    this.#writes.add(write, answer, nowMs);
  }

  /** Call a few times a tick. */
  flush(nowMs: number, unixMs: number): void {
    if (this.#worldHasObjects) {
      this.#sources.review(this.#tiles.byName.values());
      this.#followCrowd(nowMs);
      this.#scan(nowMs);
      this.#tiles.expire(nowMs);
      for (const objectChannel of this.#channels) {
        if (!objectChannel.ended) objectChannel.flush(nowMs, unixMs);
        else {
          this.#channels.delete(objectChannel);
          this.#ofGateways.get(objectChannel.channel)?.delete(objectChannel.space);
        }
      }
    }
    this.#writes.flush(nowMs);
    this.#sources.send();
  }

  #followCrowd(nowMs: number): void {
    const round = ++this.#round;
    let present = 0;
    for (const eye of this.#crowd.connected()) {
      const space = eye.spaceName ?? DEFAULT_SPACE;
      if (!this.#markers.hasObjects(space)) continue;
      let viewer = this.#viewers.get(eye);
      if (viewer?.objectChannel.space !== space) {
        viewer?.end(nowMs);
        viewer = this.#admit(eye, space);
      }
      viewer.round = round;
      viewer.followEye();
      present++;
    }
    this.#markers.sweep(nowMs);
    if (present === this.#viewers.size) return;
    for (const [eye, viewer] of this.#viewers) {
      if (viewer.round === round) continue;
      viewer.end(nowMs);
      this.#viewers.delete(eye);
    }
  }

  #admit(eye: Eye, space: string): Viewer {
    const channel = this.#crowd.channelOf(eye);
    const bySpace = this.#ofGateways.get(channel);
    const objectChannel = bySpace?.get(space) ?? new ObjectChannel(channel, space);
    if (channel.shared) this.#ofGateways.set(channel, (bySpace ?? new Map()).set(space, objectChannel));
    this.#channels.add(objectChannel);
    const viewer = new Viewer(this.#shared, eye, objectChannel);
    this.#viewers.set(eye, viewer);
    return viewer;
  }

  #scan(nowMs: number): void {
    const { due } = this.#shared;
    let budget = SCAN_BUDGET;
    for (const viewer of due) {
      const work = viewer.scan(nowMs);
      if (work === undefined) continue;
      due.delete(viewer);
      budget -= work + 100;
      if (budget <= 0) break;
    }
  }
}
