import type { Geometry, Point } from '@kiwano/geometry';
import { toSteps } from '@kiwano/protocol';
import type { ViewChannel } from '@kiwano/proxy-core';
import type { ObjectNews, ObjectRequest, ObjectWrite, WriteOutcome } from '../messages.pb.ts';
import { Tiling } from '../tiling.ts';
import { FollowedTiles } from './followed-tiles.ts';
import { ObjectChannel } from './object-channel.ts';
import { Sources } from './sources.ts';
import { Viewer, type ViewerParts } from './viewer.ts';
import { Writes } from './writes.ts';

/** The objects that one flush looks at, which takes some milliseconds. Further viewers wait for the next. */
const SCAN_BUDGET = 500_000;

export interface ObjectSettings {
  geometry?: Geometry;
  objectRange: number;
  maxObjectsInView: number;
}

/** A proxy's avatars, each as its position in steps. `Sessions` is one. */
export interface Crowd<Eye extends Point> {
  connected(): Iterable<Eye>;
  channelOf(eye: Eye): ViewChannel;
}

/**
 * A proxy's part in the objects. It follows the tiles around its avatars, works out
 * who sees what, and takes writes to their coordinators. It does nothing until a shard says that the world has objects.
 */
export class ObjectViews<Eye extends Point = Point> {
  readonly tiling: Tiling;
  readonly #crowd: Crowd<Eye>;
  readonly #toShard: (shard: string, request: ObjectRequest) => void;
  readonly #sources: Sources;
  readonly #tiles: FollowedTiles;
  readonly #writes: Writes;
  readonly #shared: ViewerParts;
  readonly #viewers = new Map<Eye, Viewer>();
  readonly #channels = new Map<ViewChannel, ObjectChannel>();
  #worldHasObjects = false;
  #round = 0;

  constructor(settings: ObjectSettings, crowd: Crowd<Eye>, toShard: (shard: string, request: ObjectRequest) => void) {
    const range = toSteps(settings.objectRange);
    const tiling = new Tiling(settings.geometry, range);
    this.tiling = tiling;
    this.#crowd = crowd;
    this.#toShard = toShard;
    this.#sources = new Sources(tiling);
    this.#tiles = new FollowedTiles(tiling, this.#sources);
    this.#writes = new Writes(tiling, this.#sources, this.#tiles);
    const limit = settings.maxObjectsInView;
    this.#shared = { tiling, tiles: this.#tiles, range: tiling.chordOf(range), limit, due: new Set() };
  }

  get counts(): { copies: number; tiles: number; writes: number } {
    return { copies: this.#tiles.copies.size, tiles: this.#tiles.byName.size, writes: this.#writes.size };
  }

  /** 0 for an object that no avatar here is near. */
  stateBytesOf(id: string): number {
    return this.#tiles.copies.get(id)?.object.state.length ?? 0;
  }

  /** How many avatars here, apart from the writer, are in range of the object before or after a write. */
  countViewers({ id, content }: ObjectWrite, writer?: Eye): number {
    const own = writer && this.#viewers.get(writer);
    const countAt = (place: { x: number; y: number; spot: string } | undefined): number => {
      if (!place) return 0;
      const point = this.tiling.pointOf(place.x, place.y);
      let count = 0;
      for (const viewer of this.#tiles.byName.get(place.spot.slice(0, this.tiling.depth))?.viewers ?? [])
        if (viewer !== own && viewer.isInRange(point)) count++;
      return count;
    };
    return Math.max(countAt(this.#tiles.copies.get(id)?.object), countAt(content));
  }

  shardUp(id: string): void {
    this.#sources.link(id);
  }

  shardDown(id: string): void {
    this.#sources.unlink(id, this.#tiles.byName.values());
    this.#writes.shardDown(id);
  }

  fromShard(id: string, { site, tiles, outcomes }: ObjectNews, nowMs: number): void {
    if (site) {
      this.#worldHasObjects = true;
      this.#sources.setSite(id, site);
    }
    for (const news of tiles) this.#tiles.read(id, news, nowMs);
    for (const outcome of outcomes) this.#writes.read(id, outcome, nowMs);
  }

  /** It goes out with the next `flush`, as a message for each would cost more than the write. `answer` is called once, from a `flush`, and never with `stale`. */
  write(write: ObjectWrite, answer: (outcome: WriteOutcome) => void, nowMs: number): void {
    this.#writes.add(write, answer, nowMs);
  }

  /** Call a few times a tick. */
  flush(nowMs: number, unixMs: number): void {
    if (this.#worldHasObjects) {
      this.#sources.reassign(this.#tiles.byName.values());
      this.#followCrowd(nowMs);
      this.#scan(nowMs);
      this.#tiles.expire(nowMs);
      for (const objectChannel of this.#channels.values()) {
        if (objectChannel.channel.closed) this.#channels.delete(objectChannel.channel);
        else objectChannel.flush(nowMs, unixMs);
      }
    }
    this.#writes.flush(nowMs);
    this.#sources.send(this.#toShard);
  }

  #followCrowd(nowMs: number): void {
    const round = ++this.#round;
    let present = 0;
    for (const eye of this.#crowd.connected()) {
      const viewer = this.#viewers.get(eye) ?? this.#admit(eye);
      viewer.round = round;
      viewer.followEye();
      present++;
    }
    if (present === this.#viewers.size) return;
    for (const [eye, viewer] of this.#viewers) {
      if (viewer.round === round) continue;
      viewer.end(nowMs);
      this.#viewers.delete(eye);
    }
  }

  #admit(eye: Eye): Viewer {
    const channel = this.#crowd.channelOf(eye);
    const objectChannel = this.#channels.get(channel) ?? new ObjectChannel(channel);
    this.#channels.set(channel, objectChannel);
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
