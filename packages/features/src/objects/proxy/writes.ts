import type { Vector } from '@kiwano/geometry';
import { type ObjectWrite, Verdict, type WriteOutcome } from '../messages.pb.ts';
import { fullIdIn, NO_OBJECTS, prefixOf, tileOf } from '../names.ts';
import { HANDOVER_DELAY_MS } from '../regions.ts';
import type { Tiling } from '../tiling.ts';
import { type FollowedTile, revisionIn } from './copy.ts';
import type { FollowedTiles } from './followed-tiles.ts';
import type { Sources } from './sources.ts';

/** Time to notice a silent shard, and to try another. */
const GIVE_UP_MS = 5000;

/** An acknowledgement waits no longer than this for the writer's view. */
const VIEW_PATIENCE_MS = 500;

interface Pending {
  write: ObjectWrite;
  /** More than one if a client sends it again meanwhile. */
  answers: ((outcome: WriteOutcome) => void)[];
  untilMs: number;
  shard?: string;
  /** The tile that the object was in when it was sent. */
  origin?: FollowedTile;
  outcome?: WriteOutcome;
}

/** A proxy's unanswered writes. It takes each to its coordinator, and to another if that one is lost. */
export class Writes {
  readonly #tiling: Tiling;
  readonly #sources: Sources;
  readonly #tiles: FollowedTiles;
  readonly #byKey = new Map<string, Pending>();

  constructor(tiling: Tiling, sources: Sources, tiles: FollowedTiles) {
    this.#tiling = tiling;
    this.#sources = sources;
    this.#tiles = tiles;
  }

  get size(): number {
    return this.#byKey.size;
  }

  add(write: ObjectWrite, answer: (outcome: WriteOutcome) => void, nowMs: number): void {
    const pending = this.#byKey.get(write.key) ?? { write, answers: [], untilMs: nowMs + GIVE_UP_MS };
    this.#byKey.set(write.key, pending);
    if (pending.answers.push(answer) === 1) this.#route(pending, nowMs);
  }

  read(from: string, outcome: WriteOutcome, nowMs: number): void {
    const pending = this.#byKey.get(outcome.key);
    if (!pending || pending.outcome) return;
    const ofOneTry = outcome.verdict === Verdict.stale || outcome.verdict === Verdict.unavailable;
    if (ofOneTry && from !== pending.shard) return;
    if (outcome.verdict === Verdict.stale) pending.shard = undefined;
    else [pending.outcome, pending.untilMs] = [outcome, nowMs + VIEW_PATIENCE_MS];
  }

  shardDown(shard: string): void {
    for (const pending of this.#byKey.values()) if (pending.shard === shard) pending.shard = undefined;
  }

  awaits(shard: string): boolean {
    return [...this.#byKey.values()].some((pending) => pending.shard === shard && !pending.outcome);
  }

  /** Call after the views have been sent. */
  flush(nowMs: number): void {
    for (const [key, pending] of this.#byKey) {
      if (nowMs >= pending.untilMs || this.#isShown(pending)) {
        this.#byKey.delete(key);
        for (const answer of pending.answers) answer(pending.outcome ?? { key, verdict: Verdict.unavailable });
      } else if (!pending.outcome && !this.#sources.regions.has(pending.shard ?? '')) this.#route(pending, nowMs);
    }
  }

  /** Whether there is an outcome, and the version that it names is in the views. */
  #isShown({ write, origin, outcome }: Pending): boolean {
    if (!outcome) return false;
    const { version = 0, verdict, partition = 0 } = outcome;
    const { byName, copies } = this.#tiles;
    const copy = copies.get(fullIdIn(write));
    if (copy) return copy.object.version >= version;
    if (verdict !== Verdict.written) return true;
    const marker = write.content && byName.get(prefixOf(write.space));
    if (marker && revisionIn(marker, partition) <= NO_OBJECTS) return false;
    const tile = write.content && byName.get(tileOf(write.content.spot, this.#tiling.depth));
    return [tile, origin].every((each) => !each || revisionIn(each, partition) >= version);
  }

  #route(pending: Pending, nowMs: number): void {
    const { write } = pending;
    const { regions } = this.#sources;
    const copy = this.#tiles.copies.get(fullIdIn(write));
    const { x, y } = copy?.object ?? write.content ?? write.writer ?? { x: 0, y: 0 };
    const point: Vector = this.#tiling.pointOf(x, y);
    const named = copy && nowMs - copy.changedAtMs < HANDOVER_DELAY_MS && regions.isActive(copy.coordinator);
    pending.shard = named ? copy.coordinator : regions.at(point, prefixOf(write.space))[0];
    pending.origin = copy?.tile;
    if (pending.shard) this.#sources.write(pending.shard, write);
  }
}
