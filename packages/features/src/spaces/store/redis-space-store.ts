import { RedisKeys, RedisLink } from '@kiwano/registry';
import type { StoreAccess } from '../../stores.ts';
import { MAX_STORED_SPACES, type Reading, type SpaceSettings, type SpaceStore } from './space-store.ts';

/** Lua's `unpack` takes only some thousands of values. */
const BATCH = 1000;

const PRELUDE = `
local time = redis.call('TIME')
local nowMs = time[1] * 1000 + math.floor(time[2] / 1000)
local function digits(number) return string.format('%.0f', number) end
local function hold(places, id, ttlMs)
  redis.call('ZADD', places, digits(math.max(redis.call('ZSCORE', places, id) or 0, nowMs + ttlMs)), id)
  if redis.call('PTTL', places) < tonumber(ttlMs) then redis.call('PEXPIRE', places, ttlMs) end
end
`;

/** The hash `spaces` has each space's settings as JSON, and the revision under the empty name. */
const SCRIPTS = {
  readSpaces: `return redis.call('HMGET', KEYS[1], '', unpack(ARGV))`,

  swapSpace: `${PRELUDE}
local spaces, names = unpack(KEYS)
local name, sortable, from, to = unpack(ARGV)
local held = redis.call('HGET', spaces, name) or ''
if held ~= from then return 'changed' end
if to == '' then
  redis.call('HDEL', spaces, name)
  redis.call('ZREM', names, sortable)
elseif held == '' and redis.call('ZCARD', names) >= ${MAX_STORED_SPACES} then return 'full'
else
  redis.call('HSET', spaces, name, to)
  redis.call('ZADD', names, 0, sortable)
end
redis.call('HSET', spaces, '', digits(math.max((redis.call('HGET', spaces, '') or 0) + 1, nowMs)))
return 'done'`,

  listSpaces: `return redis.call('ZRANGEBYLEX', KEYS[1], '(' .. ARGV[1], '+', 'LIMIT', 0, ARGV[2])`,

  enterSpace: `${PRELUDE}
local places, id, ttlMs, most = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3])
redis.call('ZREMRANGEBYSCORE', places, '-inf', digits(nowMs))
if most and not redis.call('ZSCORE', places, id) and redis.call('ZCARD', places) >= most then return 0 end
hold(places, id, ttlMs)
return 1`,

  keepPlaces: `${PRELUDE}
for i = 2, #ARGV do hold(KEYS[1], ARGV[i], ARGV[1]) end`,

  leaveSpace: `redis.call('ZREM', KEYS[1], ARGV[1])`,
} as const;

/** Redis orders by bytes, and JavaScript by UTF-16 code units. In this form the two agree. */
const toSortable = (name: string): string => Buffer.from(name, 'utf16le').swap16().toString('hex');
const fromSortable = (hex: string): string => Buffer.from(hex, 'hex').swap16().toString('utf16le');

function toReading([revision, ...texts]: (string | null)[]): Reading {
  return { revision: Number(revision ?? 0), settings: texts.map((text) => (text ? JSON.parse(text) : undefined)) };
}

function inBatches<Item>(items: Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / BATCH) }, (_, i) => items.slice(i * BATCH, (i + 1) * BATCH));
}

export class RedisSpaceStore implements SpaceStore {
  readonly #link: RedisLink<keyof typeof SCRIPTS>;
  readonly #keys: RedisKeys;

  constructor(access: StoreAccess) {
    this.#link = new RedisLink(access, access.log, SCRIPTS);
    this.#keys = new RedisKeys(access);
  }

  /** Of several batches, the oldest revision counts. */
  async read(names: string[]): Promise<Reading> {
    const readings = await Promise.all(
      inBatches(names).map(async (batch) =>
        toReading(await this.#link.run('readSpaces', [this.#key('spaces')], batch)),
      ),
    );
    return { revision: readings[0]?.revision ?? 0, settings: readings.flatMap(({ settings }) => settings) };
  }

  swap(name: string, from: SpaceSettings | undefined, to: SpaceSettings | undefined): ReturnType<SpaceStore['swap']> {
    const texts = [from, to].map((settings) => JSON.stringify(settings) ?? '');
    return this.#link.run(
      'swapSpace',
      [this.#key('spaces'), this.#key('space-names')],
      [name, toSortable(name), ...texts],
    );
  }

  async list(after: string, limit: number): Promise<string[]> {
    const names = await this.#link.run<string[]>('listSpaces', [this.#key('space-names')], [toSortable(after), limit]);
    return names.map(fromSortable);
  }

  async enter(
    name: string,
    id: string,
    { ttlMs, limited }: { ttlMs: number; limited: boolean },
  ): ReturnType<SpaceStore['enter']> {
    const reading = await this.read([name]);
    const most = reading.settings[0]?.maxAvatars;
    if (most === undefined) return { ...reading, admitted: true };
    const admitted = await this.#link.run('enterSpace', [this.#placesKey(name)], [id, ttlMs, limited ? most : '']);
    return { ...reading, admitted: admitted === 1 };
  }

  async keep(name: string, ids: string[], ttlMs: number): Promise<void> {
    const key = this.#placesKey(name);
    await Promise.all(inBatches(ids).map((batch) => this.#link.run('keepPlaces', [key], [ttlMs, ...batch])));
  }

  async leave(name: string, id: string): Promise<void> {
    await this.#link.run('leaveSpace', [this.#placesKey(name)], [id]);
  }

  async close(): Promise<void> {
    this.#link.close();
  }

  #key(kind: string): string {
    return this.#keys.key('spaces', kind);
  }

  /** On a cluster, the places of different spaces lie on different nodes. */
  #placesKey(name: string): string {
    return this.#keys.key(name, 'space-places', name);
  }
}
