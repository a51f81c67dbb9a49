import type { Geometry } from '@kiwano/geometry';
import type { RedisKeys, RedisLink } from '@kiwano/registry';
import type { Verdict } from '../messages.pb.ts';
import { fullIdIn } from '../names.ts';
import type { Exchange, ExchangeReply } from './exchange.ts';
import { OBJECT_FORMAT, OBJECT_KEYS, type OBJECT_SCRIPTS } from './object-scripts.ts';
import { ObjectStoreMismatchError } from './object-store.ts';
import type { Counter, Found, Intent, Partition } from './partition.ts';
import { fieldsOf, pairs, readRecord, splitFullId } from './records.ts';

/** By partition. Their slots are evenly spaced, so a cluster with equal ranges gives each node its share. */
const TAGS = [49, 80, 581, 548, 958, 991, 744, 766].map((number) => `objects ${number}`);

export type ObjectScript = keyof typeof OBJECT_SCRIPTS;

type Head = [format: string, geometry: Geometry | '', refusedWrite: string, importRecord: string];
type Change = [fullId: string, version: string, record: string, previous: [string, string][]];
type Tile = [tile: string, revision: string, found: string[]];

export interface RedisWorld {
  link: RedisLink<ObjectScript>;
  keys: RedisKeys;
  name: string;
  /** Empty for any. */
  geometry: Geometry | '';
}

/** The keys of one partition, which lie in one slot of a cluster. */
export class RedisPartition implements Partition {
  /** These three are as Redis last had them. */
  geometry: Geometry | undefined;
  format = 1;
  importRecord = '';
  readonly #world: RedisWorld;
  readonly #tag: string;

  constructor(world: RedisWorld, index: number) {
    this.#world = world;
    this.#tag = TAGS[index];
  }

  async exchange(request: Exchange): Promise<ExchangeReply> {
    const { shard, term, depth, writes, tentative = false, tiles, since = '', maxTouched = '', among } = request;
    const keys = [this.key('term', shard), ...writes.map(({ key }) => this.key('outcome', key))];
    const terms = [term, depth, since, +tentative, maxTouched, among?.length ?? '', ...(among ?? [])];
    const [newTerm, outcomes, changes, loaded, touched, changed, last, floor, lastDepth] = await this.run<
      [string, string[], Change[], Tile[], string[], number, string, string, number]
    >('exchange', [...terms, ...writes.flatMap(fieldsOf), ...tiles], keys);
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
      changed,
      last: +last,
      floor: +floor,
      depth: lastDepth,
    };
  }

  async get(id: string, space?: string): Promise<Found> {
    const fullId = fullIdIn({ id, space });
    const [record, unixMs] = await this.run<[string, number]>('getObject', [fullId]);
    return { objects: record ? [readRecord(fullId, record)] : [], unixMs };
  }

  async inTile(tile: string, limit: number): Promise<Found> {
    const [found, unixMs] = await this.run<[string[], number]>('listTile', [tile, limit]);
    return { objects: pairs(found, readRecord), unixMs };
  }

  async count(counters: Counter[]): Promise<number[]> {
    const fields = counters.flatMap((counter) => {
      const [kind] = counter.split(' ', 1);
      const name = counter.slice(kind.length + 1);
      return [kind, kind === 'creator' ? JSON.stringify(name) : name];
    });
    return (await this.run<[number[]]>('countObjects', fields))[0];
  }

  async intend(holder: string, intent: Intent): Promise<Intent[]> {
    const [others] = await this.run<[string[]]>('intend', [holder, JSON.stringify(intent)], [this.key('intents')]);
    return others.map((other) => JSON.parse(other));
  }

  key(kind: string, name?: string): string {
    return this.#world.keys.key(this.#tag, `objects:${kind}`, name);
  }

  /** Gives the reply without its head. */
  async run<Reply>(
    script: ObjectScript,
    args: (string | number)[],
    more: string[] = [],
    required: Geometry | '' = this.#world.geometry,
  ): Promise<Reply> {
    const { link } = this.#world;
    const keys = [...OBJECT_KEYS.map((kind) => this.key(kind)), ...more];
    const [head, ...reply] = (await link.run<[Head] | null>(script, keys, [required, ...args])) ?? [];
    link.noteRefusedWrite(head?.[2] ?? '');
    if (head) this.#check(head, required);
    return reply as Reply;
  }

  #check([format, geometry, , importRecord]: Head, required: Geometry | ''): void {
    this.importRecord = importRecord;
    const objects = `the objects of the world ${JSON.stringify(this.#world.name)}`;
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
}
