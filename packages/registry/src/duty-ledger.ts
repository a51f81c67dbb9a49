import { ExpiringMap } from './expiring-map.ts';
import type { RedisAccess } from './redis-access.ts';
import { keyIn, type OutageLog, RedisLink } from './redis-link.ts';

/** A member of a new duty counts as present for this long, until its proxy has heard of the duty. */
const UNCONFIRMED_MS = 5000;

/** What one replica has taken to clear up, the others leave alone for this long. */
const CLEARING_MS = 2000;
const MAX_DUE = 256;

/** The id of a duty that has ended, or was refused, cannot be given again for this long. */
const OUTCOME_MS = 60_000;

/** One change of a duty, whose record is text. No text stands for no duty. */
export interface DutySwap {
  id: string;
  from: string;
  to: string;
  /** The lists that it leaves, and those that it joins, each with its limit. */
  leaves: string[];
  joins: [list: string, limit: number][];
  /** The avatars that it needs, and for a new duty its lifetime. */
  members: string[];
  ttlMs?: number;
  /** For a duty that ends: what `refuse` tells a later try of its request. */
  outcome?: string;
}

/** Who has which duty. It alone keeps an arbiter within its capacity, so replicas hold nothing that they could lose. */
export interface DutyLedger {
  /** All or nothing. Gives the list that is full, if one is. */
  swap(swap: DutySwap): Promise<'done' | 'changed' | { full: string }>;
  get(id: string): Promise<string>;
  /**
   * Makes `outcome` the final answer to the request for a duty, so that no other try can still give it. If another
   * try came first, it returns the duty's record instead, or the outcome that was kept.
   */
  refuse(id: string, outcome: string): Promise<{ record: string; outcome: string }>;
  /** The records in these lists. It also counts `present` as there for `leaseMs`, or with 0 forgets them. */
  read(lists: string[], present: string[], leaseMs: number): Promise<string[]>;
  /** Duties past their lifetime, and avatars past their lease. */
  due(): Promise<{ expired: string[]; lapsed: string[] }>;
  close(): Promise<void>;
}

export class MemoryDutyLedger implements DutyLedger {
  readonly #records = new Map<string, string>();
  readonly #lists = new Map<string, Set<string>>();
  readonly #expiries = new Map<string, number>();
  readonly #leases = new Map<string, number>();
  readonly #outcomes = new ExpiringMap<string>();

  async swap({ id, from, to, leaves, joins, members, ttlMs, outcome }: DutySwap): ReturnType<DutyLedger['swap']> {
    if ((this.#records.get(id) ?? '') !== from || this.#outcomes.get(id)) return 'changed';
    for (const [list, limit] of joins) if ((this.#lists.get(list)?.size ?? 0) >= limit) return { full: list };
    for (const list of leaves) {
      this.#lists.get(list)?.delete(id);
      if (this.#lists.get(list)?.size === 0) this.#lists.delete(list);
    }
    for (const [list] of joins) this.#lists.set(list, (this.#lists.get(list) ?? new Set<string>()).add(id));
    for (const member of members)
      this.#leases.set(member, Math.max(this.#leases.get(member) ?? 0, Date.now() + UNCONFIRMED_MS));
    if (ttlMs) this.#expiries.set(id, Date.now() + ttlMs);
    if (to) this.#records.set(id, to);
    else for (const map of [this.#records, this.#expiries]) map.delete(id);
    if (outcome) this.#outcomes.set(id, outcome, OUTCOME_MS);
    return 'done';
  }

  async refuse(id: string, outcome: string): ReturnType<DutyLedger['refuse']> {
    const record = this.#records.get(id) ?? '';
    if (!record && !this.#outcomes.get(id)) this.#outcomes.set(id, outcome, OUTCOME_MS);
    return { record, outcome: this.#outcomes.get(id) ?? '' };
  }

  async get(id: string): Promise<string> {
    return this.#records.get(id) ?? '';
  }

  async read(lists: string[], present: string[], leaseMs: number): Promise<string[]> {
    for (const id of present) {
      if (leaseMs > 0) this.#leases.set(id, Date.now() + leaseMs);
      else this.#leases.delete(id);
    }
    const ids = new Set(lists.flatMap((list) => [...(this.#lists.get(list) ?? [])]));
    return Array.from(ids, (id) => this.#records.get(id) as string);
  }

  async due(): ReturnType<DutyLedger['due']> {
    const [expired, lapsed] = [this.#expiries, this.#leases].map((deadlines) => {
      const due = [...deadlines.keys()].filter((id) => (deadlines.get(id) as number) <= Date.now()).slice(0, MAX_DUE);
      for (const id of due) deadlines.set(id, Date.now() + CLEARING_MS);
      return due;
    });
    return { expired, lapsed };
  }

  async close(): Promise<void> {}
}

const PRELUDE = `
local records, expiries, leases = unpack(KEYS, 1, 3)
local time = redis.call('TIME')
local function after(ms) return string.format('%.0f', time[1] * 1000 + math.floor(time[2] / 1000) + ms) end
`;

const SCRIPTS = {
  swapDuty: `${PRELUDE}
local id, from, to, outcome = unpack(ARGV, 1, 4)
local ttlMs, joins, outcomeKey = tonumber(ARGV[5]), tonumber(ARGV[6]), KEYS[#KEYS]
if (redis.call('HGET', records, id) or '') ~= from or redis.call('GET', outcomeKey) then return -1 end
for i = 1, joins do if redis.call('SCARD', KEYS[3 + i]) >= tonumber(ARGV[6 + i]) then return i end end
for i = 4, #KEYS - 1 do redis.call(i <= 3 + joins and 'SADD' or 'SREM', KEYS[i], id) end
for i = 7 + joins, #ARGV do redis.call('ZADD', leases, 'GT', after(${UNCONFIRMED_MS}), ARGV[i]) end
if ttlMs > 0 then redis.call('ZADD', expiries, after(ttlMs), id) end
if to ~= '' then redis.call('HSET', records, id, to)
else
  redis.call('HDEL', records, id)
  redis.call('ZREM', expiries, id)
end
if outcome ~= '' then redis.call('SET', outcomeKey, outcome, 'PX', ${OUTCOME_MS}) end
return 0`,

  refuseDuty: `
local record, outcomeKey = redis.call('HGET', KEYS[1], ARGV[1]), KEYS[#KEYS]
if not record then redis.call('SET', outcomeKey, ARGV[2], 'NX', 'PX', ${OUTCOME_MS}) end
return { record or '', redis.call('GET', outcomeKey) or '' }`,

  getDuty: `return redis.call('HGET', KEYS[1], ARGV[1]) or ''`,

  readDuties: `${PRELUDE}
for i = 2, #ARGV do
  if ARGV[1] == '0' then redis.call('ZREM', leases, ARGV[i]) else redis.call('ZADD', leases, after(ARGV[1]), ARGV[i]) end
end
local found = redis.call('SUNION', unpack(KEYS, 4))
for i, id in ipairs(found) do found[i] = redis.call('HGET', records, id) end
return found`,

  dueDuties: `${PRELUDE}
local due = {}
for i, deadlines in ipairs({ expiries, leases }) do
  due[i] = redis.call('ZRANGEBYSCORE', deadlines, '-inf', after(0), 'LIMIT', 0, ${MAX_DUE})
  for _, id in ipairs(due[i]) do redis.call('ZADD', deadlines, after(${CLEARING_MS}), id) end
end
return due`,
} as const;

export class RedisDutyLedger implements DutyLedger {
  readonly #link: RedisLink<keyof typeof SCRIPTS>;
  readonly #world: string;

  constructor(options: RedisAccess & { world: string; log: OutageLog }) {
    this.#link = new RedisLink(options, options.log, SCRIPTS);
    this.#world = options.world;
  }

  async swap(swap: DutySwap): ReturnType<DutyLedger['swap']> {
    const { id, from, to, leaves, joins, members, ttlMs = 0, outcome = '' } = swap;
    const keys = [...this.#keys([...joins.map(([list]) => list), ...leaves]), this.#outcomeKey(id)];
    const limits = joins.map(([, limit]) => limit);
    const full = await this.#link.run<number>('swapDuty', keys, [
      id,
      from,
      to,
      outcome,
      ttlMs,
      joins.length,
      ...limits,
      ...members,
    ]);
    return full > 0 ? { full: joins[full - 1][0] } : full === 0 ? 'done' : 'changed';
  }

  async refuse(id: string, refusal: string): ReturnType<DutyLedger['refuse']> {
    const keys = [...this.#keys([]), this.#outcomeKey(id)];
    const [record, outcome] = await this.#link.run<string[]>('refuseDuty', keys, [id, refusal]);
    return { record, outcome };
  }

  get(id: string): Promise<string> {
    return this.#link.run('getDuty', this.#keys([]), [id]);
  }

  read(lists: string[], present: string[], leaseMs: number): Promise<string[]> {
    return this.#link.run('readDuties', this.#keys(lists), [leaseMs, ...present]);
  }

  async due(): ReturnType<DutyLedger['due']> {
    const [expired, lapsed] = await this.#link.run<string[][]>('dueDuties', this.#keys([]), []);
    return { expired, lapsed };
  }

  async close(): Promise<void> {
    this.#link.close();
  }

  #outcomeKey(id: string): string {
    return keyIn(this.#world, 'duties:outcome', id);
  }

  #keys(lists: string[]): string[] {
    const fixed = ['records', 'expiries', 'leases'].map((kind) => keyIn(this.#world, `duties:${kind}`));
    return [...fixed, ...lists.map((list) => keyIn(this.#world, 'duties:list', list))];
  }
}
