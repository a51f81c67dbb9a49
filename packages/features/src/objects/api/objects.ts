import { randomUUID } from 'node:crypto';
import { HttpError, readPosition, type ShardCaller, worldGeometry } from '@kiwano/allocator-core';
import { encodeJson, type Geometry, type Point, toSteps } from '@kiwano/protocol';
import { RegistryUnavailableError } from '@kiwano/registry/pure';
import { delay } from '@kiwano/runtime/pure';
import type { z } from 'zod';
import { type ObjectWrite, Verdict, type WriteOutcome } from '../messages.pb.ts';
import { WRITE_OBJECT } from '../methods.ts';
import { prefixOf } from '../names.ts';
import { Regions } from '../regions.ts';
import { shownObject } from '../shown-object.ts';
import { EXCHANGE_LIMITS, MAX_TILE_OBJECTS } from '../store/exchange.ts';
import { keyOfWrite, type ObjectStore, ObjectStoreMismatchError } from '../store/object-store.ts';
import { squaredGap, Tiling } from '../tiling.ts';
import type { OBJECT, OBJECT_DELETE, OBJECT_QUERY, OBJECTS_QUERY, ObjectPut } from './object-schemas.ts';

type Shown = z.infer<typeof OBJECT>;

export const MAX_LISTED = 1000;

/** Within the timeouts of common HTTP clients. What is deleted by then stays deleted. */
const DELETE_ALL_MS = 20_000;

/** Until the coordinators' next poll has removed what has expired. */
const EXPIRY_WAIT_MS = 100;

/** An old barycenter mostly still names the coordinator. A write that it misled asks for a new one. */
const LOADS_MAX_AGE_MS = { first: 30_000, again: 300 };

const inSteps = ({ x, y }: Point): Point => ({ x: toSteps(x), y: toSteps(y) });

function unavailable(error: unknown): never {
  if (error instanceof RegistryUnavailableError || error instanceof ObjectStoreMismatchError)
    throw new HttpError('unavailable', error.message);
  throw error;
}

/** Reads come from the store. Writes go through a coordinator, so that those nearby are told at once. */
export class ObjectApi {
  readonly #shards: ShardCaller;
  readonly #store: ObjectStore;

  constructor(shards: ShardCaller, store: ObjectStore) {
    this.#shards = shards;
    this.#store = store;
  }

  async get({ id, space }: z.infer<typeof OBJECT_QUERY>): Promise<Shown> {
    const object = await this.#store.get(id, space).catch(unavailable);
    if (!object) throw new HttpError('not_found', `there is no object ${JSON.stringify(id)}`);
    return shownObject(object, await worldGeometry(this.#shards));
  }

  async list(query: z.infer<typeof OBJECTS_QUERY>): Promise<{ objects: Shown[]; truncated: boolean }> {
    const geometry = await worldGeometry(this.#shards);
    const { x, y } = inSteps(readPosition(query, geometry, 'querystring'));
    const tiling = new Tiling(geometry, toSteps(query.radius));
    const [center, chord] = [tiling.pointOf(x, y), tiling.chordOf(toSteps(query.radius))];
    const read = tiling.around(center, chord, query.space).map((tile) => this.#store.inTile(tile, 2 * MAX_LISTED));
    const tiles = await Promise.all(read).catch(unavailable);
    const near = tiles
      .flatMap(({ objects }) => objects)
      .map((object) => ({ object, gap: squaredGap(center, tiling.pointOf(object.x, object.y)) }))
      .filter(({ gap }) => gap <= chord ** 2)
      .sort((a, b) => a.gap - b.gap);
    return {
      objects: near.slice(0, MAX_LISTED).map(({ object }) => shownObject(object, geometry)),
      truncated: near.length > MAX_LISTED || tiles.some(({ truncated }) => truncated),
    };
  }

  async put(body: ObjectPut): Promise<{ version: number }> {
    const { id, space, version, key, state, readOnly, ttlMs } = body;
    const geometry = await worldGeometry(this.#shards);
    const { x, y } = inSteps(readPosition(body, geometry, 'body'));
    const spot = new Tiling(geometry, 1).spotOf(x, y, space);
    const packed = state === null ? new Uint8Array(0) : state === undefined ? state : encodeJson(state);
    const content = { x, y, spot, state: packed, readOnly, ttlMs: ttlMs === null ? 0 : ttlMs };
    return this.#write({ id, space, version, content, writer: undefined }, key, geometry);
  }

  async delete({ id, space, version, key }: z.infer<typeof OBJECT_DELETE>): Promise<{ version: number }> {
    return this.#write(
      { id, space, version, content: undefined, writer: undefined },
      key,
      await worldGeometry(this.#shards),
    );
  }

  /** These are ordinary deletes, so whoever still holds the space's tiles hears of them at once. */
  async deleteAll(space: string): Promise<void> {
    const { clock } = this.#shards;
    const geometry = await worldGeometry(this.#shards);
    for (const untilMs = clock.nowMs() + DELETE_ALL_MS; clock.nowMs() < untilMs; ) {
      const { objects, truncated } = await this.#store
        .inTile(prefixOf(space), EXCHANGE_LIMITS.writes)
        .catch(unavailable);
      if (objects.length === 0 && !truncated) return;
      if (objects.length === 0) await delay(clock, EXPIRY_WAIT_MS);
      const deletes = objects.map(({ id, version, x, y }) =>
        this.#commit(
          { key: randomUUID(), id, space, version, content: undefined, writer: undefined },
          { x, y },
          geometry,
        ),
      );
      await Promise.all(deletes);
    }
    throw new HttpError('unavailable', "some of the space's objects are left: send the request again");
  }

  async #write(
    facts: Omit<ObjectWrite, 'key'>,
    key: string | undefined,
    geometry: Geometry,
  ): Promise<{ version: number }> {
    const write = { ...facts, key: key === undefined ? randomUUID() : keyOfWrite(key, facts) };
    const place = (await this.#store.get(write.id, write.space).catch(unavailable)) ?? write.content ?? { x: 0, y: 0 };
    const { verdict, version = 0 } = await this.#commit(write, place, geometry);
    if (verdict === Verdict.conflict) throw new HttpError('conflict', `its version is ${version}`, { version });
    if (verdict === Verdict.tileFull)
      throw new HttpError('limit_reached', `this part of the world holds ${MAX_TILE_OBJECTS} objects`);
    return { version };
  }

  /** Tries until the write is stored or refused. */
  async #commit(write: ObjectWrite, place: Point, geometry: Geometry): Promise<WriteOutcome> {
    const tiling = new Tiling(geometry, 1);
    const silent = new Set<string>();
    const problem = 'the write may or may not have happened: send it again with the same key';
    let maxAgeMs = LOADS_MAX_AGE_MS.first;
    for (const patience = this.#shards.patience(); ; await patience.wait(problem)) {
      await this.#shards.readLoads(maxAgeMs);
      maxAgeMs = LOADS_MAX_AGE_MS.again;
      const regions = new Regions(tiling);
      for (const { id, status, barycenter } of this.#shards.list) {
        const leaving = status === 'draining' || silent.has(id);
        regions.set(id, { active: !!barycenter, leaving, ...inSteps(barycenter ?? { x: 0, y: 0 }) });
      }
      const [owner] = regions.at(tiling.pointOf(place.x, place.y), prefixOf(write.space));
      const shard = this.#shards.list.find(({ id }) => id === owner);
      const outcome = shard && (await this.#shards.ask(shard, WRITE_OBJECT, write));
      if (!outcome) silent.add(owner ?? '');
      else if (outcome.verdict !== Verdict.stale && outcome.verdict !== Verdict.unavailable) return outcome;
    }
  }
}
