import { type Geometry, shapeOf, type WorldShape } from '@kiwano/geometry';
import {
  type ObjectChange,
  type StoredObject,
  type TileContents,
  type TileRevision,
  Verdict,
  type WriteOutcome,
} from '../messages.pb.ts';
import { depthOf, fullIdIn, fullIdOf, isMarker, NO_OBJECTS, prefixIn, tileOf } from '../names.ts';
import { SpotIndex } from '../spot-index.ts';
import {
  EXCHANGE_LIMITS,
  type Exchange,
  type ExchangeReply,
  isOverLimit,
  type LimitedWrite,
  MAX_SPARE_REVISIONS,
  MAX_TILE_OBJECTS,
  OUTCOME_MEMORY_MS,
  TERM_MS,
} from './exchange.ts';
import type { Counter } from './partition.ts';

interface Entry {
  object: StoredObject;
  creator: string | undefined;
}

/** A partition's rules, in memory: for `kiwano dev` and the simulator. One test suite holds it and Redis to them. */
export class MemoryLedger {
  readonly #shape: WorldShape;
  /** By full id. */
  readonly #entries = new Map<string, Entry>();
  readonly #index = new SpotIndex();
  readonly #expiring = new Set<StoredObject>();
  readonly #owned = new Map<string, number>();
  readonly #terms = new Map<string, { term: number; untilMs: number }>();
  /** Oldest first, as is the next. */
  readonly #outcomes = new Map<string, { outcome: WriteOutcome; untilMs: number }>();
  readonly #revisions = new Map<string, number>();
  #lastTerm = 0;
  #last = 0;
  #floor = 0;
  #depth = 0;

  constructor(geometry?: Geometry) {
    this.#shape = shapeOf(geometry);
  }

  get(id: string, space?: string): StoredObject | undefined {
    return this.#entries.get(fullIdIn({ id, space }))?.object;
  }

  inTile(tile: string, limit: number = MAX_TILE_OBJECTS): StoredObject[] {
    return this.#index.list(tile, limit);
  }

  count(counter: Counter): number {
    if (counter === 'world') return this.#entries.size;
    const name = counter.slice(counter.indexOf(' ') + 1);
    return counter.startsWith('tile') ? this.#index.count(name) : (this.#owned.get(name) ?? 0);
  }

  /** Makes every holder load its tiles again. */
  raiseFloor(unixMs: number): void {
    this.#floor = this.#nextVersion(unixMs);
    this.#revisions.clear();
  }

  exchange(request: Exchange, unixMs: number): ExchangeReply {
    const { shard, depth, writes, since } = request;
    const held = this.#terms.get(shard);
    const term = held?.term === request.term && unixMs < held.untilMs ? held.term : ++this.#lastTerm;
    this.#terms.set(shard, { term, untilMs: unixMs + TERM_MS });
    for (const [key, { untilMs }] of this.#outcomes) {
      if (untilMs > unixMs) break;
      this.#outcomes.delete(key);
    }

    const changes: ObjectChange[] = [];
    const change = (name: string, entry?: Entry): number => {
      changes.push(this.#change(name, entry, depth, unixMs));
      return this.#last;
    };
    const outcomes = writes.map((write) =>
      term === request.term ? this.#once(write, request, unixMs, change) : { key: write.key, verdict: Verdict.stale },
    );
    if (since !== undefined) {
      const expired = [...this.#expiring].filter(({ expiresAt }) => expiresAt <= unixMs);
      for (const object of expired.slice(0, EXCHANGE_LIMITS.expiries)) change(fullIdOf(object));
      if (this.#revisions.size > this.#entries.size + MAX_SPARE_REVISIONS) this.raiseFloor(unixMs);
    }
    const tiles = this.#load(request.tiles, unixMs);
    return {
      term,
      outcomes,
      changes,
      tiles,
      ...this.#poll(request),
      last: this.#last,
      floor: this.#floor,
      depth: this.#depth,
    };
  }

  #once(
    write: LimitedWrite,
    { depth, tentative }: Exchange,
    unixMs: number,
    change: (name: string, entry?: Entry) => number,
  ): WriteOutcome {
    const { key, id, content, writer } = write;
    const known = this.#outcomes.get(key);
    if (known) return known.outcome;
    const name = fullIdIn(write);
    const expiresAt = this.get(id, write.space)?.expiresAt;
    if (expiresAt && expiresAt <= unixMs) change(name);

    const old = this.#entries.get(name);
    let outcome = this.#refusal(write, depth);
    if (outcome && tentative && isOverLimit(outcome.verdict)) return { key, ...outcome };
    if (!outcome && content) {
      const { x, y, spot, readOnly = old?.object.readOnly ?? false, ttlMs } = content;
      const state = content.state ?? old?.object.state ?? new Uint8Array(0);
      const expiresAt = ttlMs === undefined ? (old?.object.expiresAt ?? 0) : ttlMs && unixMs + ttlMs;
      const object = { id, x, y, state, version: 0, spot, readOnly, expiresAt };
      outcome = {
        verdict: Verdict.written,
        version: change(name, { object, creator: old ? old.creator : writer?.id }),
      };
    }
    outcome ??= { verdict: Verdict.written, version: change(name) };
    this.#outcomes.set(key, { outcome: { key, ...outcome }, untilMs: unixMs + OUTCOME_MEMORY_MS });
    return { key, ...outcome };
  }

  #refusal(write: LimitedWrite, depth: number): Omit<WriteOutcome, 'key'> | undefined {
    const { id, space, version, content, writer, maxInTile = MAX_TILE_OBJECTS } = write;
    const old = this.get(id, space);
    const beyond = (place: { x: number; y: number } | undefined): boolean =>
      !!writer && !!place && this.#shape.squaredDistance(writer.x, writer.y, place.x, place.y) > writer.reach ** 2;
    if (beyond(content)) return { verdict: Verdict.outOfReach };
    if (beyond(old)) return { verdict: version === 0 ? Verdict.conflict : Verdict.outOfReach };
    if (version !== (old?.version ?? 0) || (!old && !content))
      return { verdict: Verdict.conflict, version: old?.version ?? 0 };
    if (writer && old?.readOnly) return { verdict: Verdict.readOnly };
    if (writer && !old && (this.#owned.get(writer.id) ?? 0) >= writer.maxObjects)
      return { verdict: Verdict.tooManyOwned };
    if (!old && this.#entries.size >= (writer?.maxWorldObjects ?? Infinity)) return { verdict: Verdict.worldFull };
    const tile = content && tileOf(content.spot, depth);
    if (tile && !old?.spot.startsWith(tile) && this.#index.count(tile) >= maxInTile)
      return { verdict: Verdict.tileFull };
    return undefined;
  }

  #change(name: string, entry: Entry | undefined, depth: number, unixMs: number): ObjectChange {
    if (this.#last === 0) this.raiseFloor(unixMs);
    if (depth !== this.#depth) {
      [this.#depth, this.#floor] = [depth, this.#last];
      this.#revisions.clear();
    }
    const old = this.#entries.get(name);
    const { id, spot } = ((old ?? entry) as Entry).object;
    const tiles = new Set([old, entry].flatMap((each) => (each ? tileOf(each.object.spot, depth) : [])));
    const marker = prefixIn(spot);
    if (marker && this.#index.count(marker) === 0) tiles.add(marker);
    const previous = Array.from(tiles, (tile) => ({ tile, revision: this.#revisionOf(tile) }));
    const version = this.#nextVersion(unixMs);
    for (const tile of tiles) {
      this.#revisions.delete(tile);
      this.#revisions.set(tile, version);
    }
    if (old) this.#remove(old);
    if (entry) {
      entry.object.version = version;
      this.#add(entry);
    }
    return { id, version, object: entry?.object, previous, coordinator: '' };
  }

  #add(entry: Entry): void {
    const { object, creator } = entry;
    this.#entries.set(fullIdOf(object), entry);
    this.#index.add(object);
    if (object.expiresAt) this.#expiring.add(object);
    if (creator !== undefined) this.#owned.set(creator, (this.#owned.get(creator) ?? 0) + 1);
  }

  #remove({ object, creator }: Entry): void {
    this.#entries.delete(fullIdOf(object));
    this.#index.remove(object);
    this.#expiring.delete(object);
    if (creator === undefined) return;
    const left = (this.#owned.get(creator) as number) - 1;
    if (left > 0) this.#owned.set(creator, left);
    else this.#owned.delete(creator);
  }

  /** Versions follow the clock in microseconds, so that they do not repeat even if the store loses its data. */
  #nextVersion(unixMs: number): number {
    this.#last = Math.max(this.#last + 1, Math.floor(unixMs * 1000));
    return this.#last;
  }

  #revisionOf(tile: string): number {
    if (isMarker(tile)) return this.#index.count(tile) > 0 ? this.#last : NO_OBJECTS;
    return depthOf(tile) === this.#depth ? (this.#revisions.get(tile) ?? this.#floor) : this.#last;
  }

  #load(names: string[], unixMs: number): TileContents[] {
    if (names.length > 0 && this.#last === 0) this.raiseFloor(unixMs);
    const tiles: TileContents[] = [];
    let loaded = 0;
    for (const tile of names) {
      const objects = isMarker(tile) ? [] : this.inTile(tile);
      tiles.push({ tile, revision: this.#revisionOf(tile), objects });
      loaded += objects.length;
      if (loaded >= EXCHANGE_LIMITS.objects) break;
    }
    return tiles;
  }

  #poll({ since = Infinity, maxTouched = Infinity, among }: Exchange): Pick<ExchangeReply, 'touched' | 'changed'> {
    const isNew = (tile: string): boolean => (this.#revisions.get(tile) ?? 0) > since;
    const changed = since < this.#last ? [...this.#revisions.keys()].filter(isNew) : [];
    const listed =
      among?.filter(isNew) ?? (changed.length > maxTouched ? [] : changed.slice(0, EXCHANGE_LIMITS.touched));
    const touched = listed.map((tile): TileRevision => ({ tile, revision: this.#revisions.get(tile) as number }));
    return { touched, changed: changed.length };
  }
}
