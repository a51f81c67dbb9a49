import { randomUUID } from 'node:crypto';
import type { Geometry } from '@kiwano/geometry';
import { keyIn, type OutageLog, type RedisAccess, RedisLink } from '@kiwano/registry';
import type { ObjectWrite, StoredObject, Verdict } from '../messages.pb.ts';
import { fullIdIn, fullIdOf, prefixIn, SPOT_DIGITS } from '../names.ts';
import type { Exchange, ExchangeReply } from './exchange.ts';
import { OBJECT_FORMAT, OBJECT_KEYS, OBJECT_SCRIPTS, SAME_STATE } from './object-scripts.ts';
import { livesAt, type ObjectStore, ObjectStoreMismatchError, type TileListing, tileListing } from './object-store.ts';

/** One script merges so many in about a third of a second, in which Redis serves nobody else. */
export const MAX_MERGED_OBJECTS = 20_000;

/** All that is stored of an object. */
export type KeptObject = StoredObject & { creator?: string };

type Head = [format: string, geometry: Geometry | '', refusedWrite?: string];
type Change = [fullId: string, version: string, record: string, previous: [string, string][]];
type Tile = [tile: string, revision: string, found: string[]];

const encoder = new TextEncoder();
const decoder = new TextDecoder();

function splitFullId(fullId: string): { prefix: string; id: string } {
  const end = fullId.indexOf('\n');
  return { prefix: fullId.slice(0, end), id: fullId.slice(end + 1) };
}

/** A record has only the digits of a spot, since its field names the space. */
const pathIn = (spot: string): string => spot.slice(-SPOT_DIGITS);

function readRecord(fullId: string, record: string): KeptObject {
  const { prefix, id } = splitFullId(fullId);
  const [numbers, creator, state] = record.split('\n');
  const [version, path, x, y, readOnly, expiresAt] = numbers.split(' ');
  const object = { id, x: +x, y: +y, state: encoder.encode(state), version: +version, spot: prefix + path };
  return {
    ...object,
    readOnly: readOnly === '1',
    expiresAt: +expiresAt,
    ...(creator && { creator: JSON.parse(creator) }),
  };
}

function importedRecord({ spot, x, y, readOnly, expiresAt, creator, state }: KeptObject): string {
  return `0 ${pathIn(spot)} ${x} ${y} ${+readOnly} ${expiresAt}\n${JSON.stringify(creator) ?? ''}\n${decoder.decode(state)}`;
}

function pairs<Result>(flat: string[], read: (first: string, second: string) => Result): Result[] {
  return Array.from({ length: flat.length / 2 }, (_, index) => read(flat[2 * index], flat[2 * index + 1]));
}

function fieldsOf({ id, space, version, content, writer }: ObjectWrite): (string | number)[] {
  const { spot = '', x = 0, y = 0, state, readOnly, ttlMs = '' } = content ?? {};
  const who = writer
    ? [JSON.stringify(writer.id), writer.x, writer.y, writer.reach, writer.maxObjects, writer.maxWorldObjects ?? '']
    : ['', 0, 0, 0, 0, ''];
  const text = state ? decoder.decode(state) : SAME_STATE;
  return [
    fullIdIn({ id, space }),
    version,
    pathIn(spot),
    x,
    y,
    text,
    readOnly === undefined ? '' : +readOnly,
    ttlMs,
    ...who,
  ];
}

/** A world's objects in Redis. It has a connection of its own, so that a large tile holds up no join. */
export class RedisObjectStore implements ObjectStore {
  readonly link: RedisLink<keyof typeof OBJECT_SCRIPTS>;
  /** As Redis last had it, for a store that was given none. */
  geometry: Geometry | undefined;
  /** As Redis last had it. */
  format = 1;
  /** Empty for any. */
  readonly #given: Geometry | '';
  readonly #world: string;

  constructor(options: RedisAccess & { world: string; geometry?: Geometry; log: OutageLog }) {
    this.geometry = options.geometry;
    this.#given = options.geometry ?? '';
    this.#world = options.world;
    this.link = new RedisLink(options, options.log, OBJECT_SCRIPTS);
  }

  async exchange({ shard, term, depth, writes, tiles, since }: Exchange): Promise<ExchangeReply> {
    const keys = [this.#key('term', shard), ...writes.map(({ key }) => this.#key('outcome', key))];
    const [newTerm, outcomes, changes, loaded, touched, last, floor, lastDepth] = await this.#run<
      [string, string[], Change[], Tile[], string[], string, string, number]
    >('exchange', [term, depth, since ?? '', ...writes.flatMap(fieldsOf), ...tiles], keys);
    return {
      term: +newTerm,
      outcomes: outcomes.map((outcome, index) => {
        const [verdict, version] = outcome.split(' ').map(Number);
        return { key: writes[index].key, verdict: verdict as Verdict, version };
      }),
      changes: changes.map(([fullId, version, record, previous]) => ({
        id: splitFullId(fullId).id,
        version: +version,
        object: record ? readRecord(fullId, record) : undefined,
        previous: previous.map(([tile, revision]) => ({ tile, revision: +revision })),
        coordinator: '',
      })),
      tiles: loaded.map(([tile, revision, found]) => ({
        tile,
        revision: +revision,
        objects: pairs(found, readRecord),
      })),
      touched: pairs(touched, (tile, revision) => ({ tile, revision: +revision })),
      last: +last,
      floor: +floor,
      depth: lastDepth,
    };
  }

  async get(id: string, space?: string): Promise<StoredObject | undefined> {
    const fullId = fullIdIn({ id, space });
    const [record, unixMs] = await this.#run<[string, number]>('getObject', [fullId]);
    return record ? [readRecord(fullId, record)].find((object) => livesAt(object, unixMs)) : undefined;
  }

  async inTile(tile: string, limit: number): Promise<TileListing> {
    const [found, unixMs] = await this.#run<[string[], number]>('listTile', [tile, limit]);
    return tileListing(pairs(found, readRecord), limit, unixMs);
  }

  /** Each object that exists throughout comes exactly once. There is at least one batch. */
  async *scan(): AsyncGenerator<KeptObject[]> {
    const seen = new Set<string>();
    let cursor = '0';
    do {
      const [next, found] = await this.#run<[string, string[]]>('scanObjects', [cursor]);
      yield pairs(found, readRecord).filter((object) => !seen.has(fullIdOf(object)) && seen.add(fullIdOf(object)));
      cursor = next;
    } while (cursor !== '0');
  }

  /** Stores all of them in one step, or none. Ids do not repeat within a space, and versions are given anew. */
  async import(batches: Iterable<KeptObject[]>, replace: boolean): Promise<'done' | 'lost' | 'too many'> {
    const name = randomUUID();
    const staged = OBJECT_KEYS.slice(1, 5).map((kind) => this.#key(`import:${kind}`, name));
    // Nothing of the stored geometry outlasts a replacement.
    const required = replace ? '' : this.#given;
    let count = 0;
    let format = 1;
    try {
      for (const batch of batches) {
        const fields = batch.flatMap((object) => [fullIdOf(object), importedRecord(object)]);
        await this.#run('stageObjects', fields, staged, required);
        count += batch.length;
        if (batch.some(({ spot }) => prefixIn(spot) !== '')) format = OBJECT_FORMAT;
      }
      const terms = [count, +replace, MAX_MERGED_OBJECTS, this.#given, format];
      return (await this.#run<['done']>('commitObjects', terms, staged, required))[0];
    } finally {
      // They expire anyway.
      await this.#run('dropStaged', [], staged).catch(() => {});
    }
  }

  async close(): Promise<void> {
    this.link.close();
  }

  async #run<Reply>(
    script: keyof typeof OBJECT_SCRIPTS,
    args: (string | number)[],
    more: string[] = [],
    required: Geometry | '' = this.#given,
  ): Promise<Reply> {
    const keys = [...OBJECT_KEYS.map((kind) => this.#key(kind)), ...more];
    const [head, ...reply] = (await this.link.run<[Head] | null>(script, keys, [required, ...args])) ?? [];
    this.link.noteRefusedWrite(head?.[2] ?? '');
    if (head) this.#check(head, required);
    return reply as Reply;
  }

  #check([format, geometry]: Head, required: Geometry | ''): void {
    const objects = `the objects of the world ${JSON.stringify(this.#world)}`;
    if (format !== '1' && format !== String(OBJECT_FORMAT))
      throw new ObjectStoreMismatchError(
        `${objects} are stored in format ${format}, and this release reads up to ${OBJECT_FORMAT}: run a newer Kiwano`,
      );
    if (required && geometry !== required)
      throw new ObjectStoreMismatchError(
        `${objects} lie on a ${geometry}, not a ${required}: use another --world, or delete them all with "kiwano objects import --replace" and a file for the ${required}`,
      );
    this.geometry = geometry || undefined;
    this.format = +format;
  }

  #key(kind: string, name?: string): string {
    return keyIn(this.#world, `objects:${kind}`, name);
  }
}
