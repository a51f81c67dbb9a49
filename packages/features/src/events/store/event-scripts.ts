import { CHECKS } from '@kiwano/registry';
import { BREAK_MS, MAX_ENDED_VISITS, REMEMBER_MS, SWEEP_BATCH } from './event-store.ts';

const PRELUDE = `
local stream = KEYS[1]
local time = redis.call('TIME')
local nowMs = time[1] * 1000 + math.floor(time[2] / 1000)
-- Lua's own formatting keeps only 14 digits.
local function digits(number) return string.format('%.0f', number) end
local function offsetOf(cursor) return tonumber(string.match(cursor, '^%d+')) end
local function head()
  local newest = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1]
  return newest and newest[1]
end
`;

/**
 * `visits` has each id's open visit as JSON, and `held` has "HOLDER ID" for each. `holders` has the time at which each
 * holder was last heard from, and `ended` the visits that nobody may open again.
 */
const VISITS = `
local _, visits, held, holders, ended, writer = unpack(KEYS)
local RELEASED = 'released@'
local offset, written = nil, 0

local function add(type, of, time, details)
  local event = '{"type":"' .. type .. '","id":' .. of.id .. ',"visit":"' .. of.visit .. '","time":' .. digits(time) ..
    ',' .. of.place .. (details == '' and '' or ',' .. details) .. '}'
  offset = (offset or offsetOf(head() or '0')) + #event
  written = written + 1
  redis.call('XADD', stream, digits(offset) .. '-' .. digits(nowMs), 'event', event)
end

local function find(id)
  local text = redis.call('HGET', visits, id)
  if not text then return nil end
  local visit, connection, holder, shared, place = unpack(cjson.decode(text))
  return { id = id, visit = visit, connection = tonumber(connection), holder = holder, shared = shared, place = place }
end

local function put(open, holder)
  if open.holder ~= holder then
    if open.holder then redis.call('ZREM', held, open.holder .. ' ' .. open.id) end
    redis.call('ZADD', held, 0, holder .. ' ' .. open.id)
  end
  redis.call('HSET', visits, open.id, cjson.encode({ open.visit, digits(open.connection), holder, open.shared, open.place }))
end

local function silentMs(holder) return nowMs - (redis.call('ZSCORE', holders, holder) or -math.huge) end
local function remember(visit) redis.call('ZADD', ended, digits(nowMs), visit) end

local function finish(open, reason, time, shared)
  add('leave', open, time, '"reason":"' .. reason .. '"')
  redis.call('HDEL', visits, open.id)
  if open.holder then redis.call('ZREM', held, open.holder .. ' ' .. open.id) end
  if shared then remember(open.visit) end
end

local function begin(change, older)
  if redis.call('ZSCORE', ended, change.visit) then return 'ended' end
  if change.kind == 'resume' or (older and older.connection > change.connection) then
    remember(change.visit)
    return 'ended'
  end
  if older then
    local alive = silentMs(older.holder) <= ${BREAK_MS}
    if change.patient and alive and string.sub(older.holder, 1, #RELEASED) ~= RELEASED then return 'waiting' end
    finish(older, alive and 'replaced' or 'lost', change.time, true)
  end
  if change.kind == 'join' then add('join', change, change.time, '') end
  return { id = change.id, visit = change.visit, connection = change.connection, shared = change.kind ~= 'join' }
end

local function apply(change, holder)
  local open = find(change.id)
  if not open or open.visit ~= change.visit then open = begin(change, open) end
  if type(open) == 'string' then return open end
  if change.kind == 'event' then add(change.type, change, change.time, change.details) end
  if change.connection < open.connection then return end
  open.shared = open.shared or change.connection > open.connection or change.kind == 'release'
  open.connection, open.place = change.connection, change.place
  if change.kind == 'leave' then return finish(open, change.reason, change.time, open.shared) end
  if change.kind == 'release' then
    holder = RELEASED .. digits(nowMs)
    redis.call('ZADD', holders, digits(nowMs), holder)
  end
  put(open, holder)
end

-- The outcome of a change whose first receipt was lost.
local function recall(change)
  if redis.call('ZSCORE', ended, change.visit) then return 'ended' end
  if change.kind == 'join' and (find(change.id) or {}).visit ~= change.visit then return 'waiting' end
end

local function sweep(silenceMs)
  local room = ${SWEEP_BATCH}
  local silent = redis.call('ZRANGEBYSCORE', holders, '-inf', digits(nowMs - silenceMs), 'WITHSCORES', 'LIMIT', 0, room)
  for i = 1, #silent, 2 do
    local holder = silent[i]
    local members = redis.call('ZRANGEBYLEX', held, '[' .. holder .. ' ', '(' .. holder .. '!', 'LIMIT', 0, room)
    for _, member in ipairs(members) do
      local open = find(string.sub(member, #holder + 2))
      -- A Redis that evicts keys can leave the two apart.
      if open and open.holder == holder then finish(open, 'lost', silent[i + 1] + silenceMs, true)
      else redis.call('ZREM', held, member) end
    end
    if #members == room then return true end
    redis.call('ZREM', holders, holder)
    room = room - #members
  end
  return #silent == 2 * ${SWEEP_BATCH}
end
`;

/** Each script is atomic, and has the same effect when it is repeated. */
export const SCRIPTS = {
  writeEvents: `${CHECKS}${PRELUDE}${VISITS}
local batch = cjson.decode(ARGV[1])
requireCommands({ XADD = { '*', '', '' }, XTRIM = { 'MINID', '0' }, XREVRANGE = { '+', '-' } })
-- A full Redis lets a script that begins with a delete write on. The retention bounds what this one adds.
redis.call('ZREMRANGEBYSCORE', ended, '-inf', digits(nowMs - ${REMEMBER_MS}))

local holder, last, steadySinceMs = unpack(redis.call('HMGET', writer, 'holder', 'last', 'steadySince'))
last = tonumber(last or 0)
local silent = silentMs(holder or '')
if silent > ${BREAK_MS} then steadySinceMs = nowMs end
-- Visits may have been swept, or a failover has lost changes. What the proxy does not save again is swept.
if silent >= batch.silenceMs or batch.first > last + 1 then
  holder, steadySinceMs = batch.proxy .. '@' .. time[1] .. '.' .. time[2], nowMs
end
redis.call('ZADD', holders, digits(nowMs), holder)

local outcomes = { ended = {}, waiting = {} }
for i, change in ipairs(batch.changes) do
  local outcome
  if batch.first + i - 1 > last then outcome = apply(change, holder) else outcome = recall(change) end
  if outcome then table.insert(outcomes[outcome], i - 1) end
end
last = math.max(last, batch.first + #batch.changes - 1)
redis.call('HSET', writer, 'holder', holder, 'last', digits(last), 'steadySince', digits(steadySinceMs))
redis.call('PEXPIRE', writer, ${REMEMBER_MS})

local sweeping = nowMs - steadySinceMs >= batch.silenceMs and sweep(batch.silenceMs)
redis.call('ZREMRANGEBYRANK', ended, 0, -${MAX_ENDED_VISITS + 1})
if offset then redis.call('XTRIM', stream, 'MINID', digits(math.max(0, offset - batch.retentionBytes))) end
return { holder, outcomes.ended, outcomes.waiting, written, sweeping and 1 or 0 }`,

  // Gives a cursor before the entries, the entries, and whether the stream has more.
  readEvents: `${PRELUDE}
local after, limit, bytes = unpack(ARGV)
local before, at = string.match(after, '^(_?)(.*)$')
local start = redis.call('XRANGE', stream, at == '' and '-' or at, '+', 'COUNT', 1)[1]
if at ~= '' and (not start or start[1] ~= at) then return false end
-- An entry with no event gives the first reader a cursor, which a later stream will not have.
if not start then return { redis.call('XADD', stream, '0-' .. digits(nowMs), 'event', ''), {}, 0 } end
local with = (at == '' or before ~= '') and start[2][2] ~= ''
local from = (with and '' or '(') .. start[1]
local entries = redis.call('XRANGE', stream, from, digits(offsetOf(start[1]) + bytes), 'COUNT', limit)
if #entries == 0 then entries = redis.call('XRANGE', stream, from, '+', 'COUNT', 1) end
for i, entry in ipairs(entries) do entries[i] = { entry[1], entry[2][2] } end
local more = #entries > 0 and entries[#entries][1] ~= head()
return { (with and '_' or '') .. start[1], entries, more and 1 or 0 }`,

  eventHead: `${PRELUDE}
return head()`,
} as const;
