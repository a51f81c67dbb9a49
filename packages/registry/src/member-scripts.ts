import { CHANGES_KEPT } from './listing.ts';
import { CHECKS, CLOCK } from './script-checks.ts';

/** Keeps one script within a few milliseconds. The next poll drops more. */
const EXPIRED_AT_ONCE = 500;

/**
 * A role has four keys. `reports` has "TIME REPORT" by id, `listings` the listings, and `deadlines` when each member
 * expires. `changes` has "CURSOR ID" for each change of a listing. A cursor is a time in microseconds, so one from
 * before a loss of data is not found again.
 */
const ROLE = `
local reports, listings, deadlines, changes

local function newestCursor()
  return string.match(redis.call('ZRANGE', changes, -1, -1)[1] or '0', '^%d+')
end

local function noteChange(id, ttlMs)
  local cursor = digits(math.max(nowUs, newestCursor() + 1))
  redis.call('ZADD', changes, cursor, cursor .. ' ' .. id)
  redis.call('ZREMRANGEBYRANK', changes, 0, -${CHANGES_KEPT + 1})
  redis.call('PEXPIRE', changes, ttlMs)
end

local function drop(id, ttlMs)
  redis.call('HDEL', reports, id)
  redis.call('ZREM', deadlines, id)
  if redis.call('HDEL', listings, id) == 1 then noteChange(id, ttlMs) end
end
`;

export const MEMBER_SCRIPTS = {
  syncMembers: `${CHECKS}${CLOCK}${ROLE}
local ttlMs, queries = ARGV[1], cjson.decode(ARGV[2])
-- Where members cannot announce themselves, their absence means nothing.
local refusal = writeRefusal()
if refusal ~= '' and not isFull(refusal) then return { err = refusal } end
requireCommands({ HSET = { '', '' }, HDEL = { '' }, ZADD = { '0', '' }, PEXPIRE = { '1' } })

local function announce(id, report, listing)
  -- A full Redis lets a script that begins with a delete write on. Reports are small, and objects can only be
  -- deleted while the roles find each other.
  redis.call('HDEL', reports, '')
  redis.call('HSET', reports, id, digits(nowMs) .. ' ' .. report)
  redis.call('ZADD', deadlines, digits(nowMs + ttlMs), id)
  if redis.call('HGET', listings, id) ~= listing then
    redis.call('HSET', listings, id, listing)
    noteChange(id, ttlMs)
  end
  -- In this order, no listing outlasts its deadline.
  for _, key in ipairs({ reports, listings, changes, deadlines }) do redis.call('PEXPIRE', key, ttlMs) end
end

-- Nothing, or the new cursor, whether the listings are complete, the listings, and the ids that are gone.
local function changesAfter(cursor)
  local since = tonumber(cursor) and cursor ~= '0' and redis.call('ZRANGEBYSCORE', changes, cursor, '+inf') or {}
  if string.match(since[1] or '', '^%d+') ~= cursor then return { newestCursor(), 1, redis.call('HVALS', listings), {} } end
  if #since == 1 then return {} end
  local listed, gone, seen = {}, {}, {}
  for i = 2, #since do
    local id = string.match(since[i], '^%d+ (.*)$')
    if not seen[id] then
      seen[id] = true
      local listing = redis.call('HGET', listings, id)
      table.insert(listing and listed or gone, listing or id)
    end
  end
  return { newestCursor(), 0, listed, gone }
end

for i, query in ipairs(queries) do
  reports, listings, deadlines, changes = unpack(KEYS, query.keysAt, query.keysAt + 3)
  if query.announce then announce(unpack(query.announce)) end
end
local answers = {}
for i, query in ipairs(queries) do
  reports, listings, deadlines, changes = unpack(KEYS, query.keysAt, query.keysAt + 3)
  for _, id in ipairs(redis.call('ZRANGEBYSCORE', deadlines, '-inf', digits(nowMs), 'LIMIT', 0, ${EXPIRED_AT_ONCE})) do
    drop(id, ttlMs)
  end
  answers[i] = query.after and changesAfter(query.after) or query.reports and redis.call('HVALS', reports) or {}
end
return { answers, digits(nowMs), refusal }`,

  report: `${CLOCK}
return { redis.call('HGET', KEYS[1], ARGV[1]), digits(nowMs) }`,

  withdraw: `${CLOCK}${ROLE}
reports, listings, deadlines, changes = unpack(KEYS)
drop(ARGV[1], ARGV[2])`,
} as const;
