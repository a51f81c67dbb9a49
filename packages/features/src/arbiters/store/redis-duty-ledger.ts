import { type OutageLog, type RedisAccess, RedisKeys, RedisLink } from '@kiwano/registry';
import { CLEARING_MS, type DutyLedger, type DutySwap, MAX_DUE, OUTCOME_MS, UNCONFIRMED_MS } from './duty-ledger.ts';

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

/** A duty binds any avatars in one step, so on a cluster all duties lie on one node. */
const TAG = 'duties';

export class RedisDutyLedger implements DutyLedger {
  readonly #link: RedisLink<keyof typeof SCRIPTS>;
  readonly #names: RedisKeys;

  constructor(options: RedisAccess & { world: string; log: OutageLog }) {
    this.#link = new RedisLink(options, options.log, SCRIPTS);
    this.#names = new RedisKeys(options);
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
    return this.#names.key(TAG, 'duties:outcome', id);
  }

  #keys(lists: string[]): string[] {
    const fixed = ['records', 'expiries', 'leases'].map((kind) => this.#names.key(TAG, `duties:${kind}`));
    return [...fixed, ...lists.map((list) => this.#names.key(TAG, 'duties:list', list))];
  }
}
