import { CHECKS } from '@kiwano/registry';
import { Verdict } from '../messages.pb.ts';
import { NO_OBJECTS, SPOT_DIGITS } from '../names.ts';
import { EXCHANGE_LIMITS, MAX_SPARE_REVISIONS, MAX_TILE_OBJECTS, OUTCOME_MEMORY_MS, TERM_MS } from './exchange.ts';

/**
 * Of all that is stored for objects. docs/guides/object-storage.md describes it. Format 1 is the same with only `default`,
 * so the script that stores the first object of another space also raises the format, and nothing else is migrated.
 */
export const OBJECT_FORMAT = 2;

/** Every script's first keys, in this order. Each partition has its own. */
export const OBJECT_KEYS = ['meta', 'records', 'index', 'expiries', 'owned', 'revisions'] as const;

/** In place of a state that stays as it is. No JSON reads so. */
export const SAME_STATE = '=';

/** An import that is not renewed for this long has died. */
const STAGING_SECONDS = 600;

/**
 * Every reply begins with the stored format and geometry, and ends there if the caller cannot work with them.
 * After those two come the error with which Redis refuses writes, and the import that is under way. Either may be empty.
 */
const PRELUDE = `${CHECKS}
local meta, records, index, expiries, owned, revisions = unpack(KEYS, 1, 6)
local geometry = ARGV[1]
local time = redis.call('TIME')
local nowUs = time[1] * 1000000 + time[2]
local nowMs = math.floor(nowUs / 1000)
local function digits(number) return string.format('%.0f', number) end

local stored = redis.call('HMGET', meta, 'format', 'geometry', 'last', 'floor', 'depth', 'base', 'run', 'import')
local head = { stored[1] or '1', stored[2] or geometry, '', stored[8] or '' }
if (head[1] ~= '1' and head[1] ~= '${OBJECT_FORMAT}') or (geometry ~= '' and head[2] ~= geometry) then return { head } end
local last, floor, depth = tonumber(stored[3] or 0), tonumber(stored[4] or 0), tonumber(stored[5] or 0)

-- A field is an id in default, and elsewhere a full id after a byte that no text has.
local function fieldOf(fullId)
  if string.byte(fullId) == 10 then return string.sub(fullId, 2) end
  return string.char(255) .. fullId
end
local function split(field)
  if string.byte(field) ~= 255 then return '', field end
  return string.match(field, '^.([^\\n]*)\\n(.*)')
end
local function fullIdOf(field)
  local prefix, id = split(field)
  return prefix .. '\\n' .. id
end
local function indexMember(field, spot)
  local prefix, id = split(field)
  return prefix .. spot .. id
end
local function prefixIn(tile) return string.match(tile, '^.*"') or '' end

-- What an import has swapped in has the version 0 in its record, and the import's in truth.
local function whole(record)
  if record and string.sub(record, 1, 2) == '0 ' then return stored[6] .. string.sub(record, 2) end
  return record
end

local function parse(record)
  if not record then return nil end
  local version, spot, x, y, readOnly, expiresAt, creator =
    string.match(record, '^(%d+) (%d+) (%S+) (%S+) (%d) (%d+)\\n([^\\n]*)\\n')
  return { version = tonumber(version), spot = spot, x = tonumber(x), y = tonumber(y), readOnly = readOnly,
    expiresAt = tonumber(expiresAt), creator = creator }
end
local function read(field) return parse(whole(redis.call('HGET', records, field))) end

local function file(keys, field, record)
  local object = parse(record)
  redis.call('HSET', keys[1], field, record)
  redis.call('ZADD', keys[2], 0, indexMember(field, object.spot))
  if object.expiresAt > 0 then redis.call('ZADD', keys[3], digits(object.expiresAt), field) end
  if object.creator ~= '' then redis.call('HINCRBY', keys[4], object.creator, 1) end
end
local live = { records, index, expiries, owned }

local function unfile(field, old)
  redis.call('HDEL', records, field)
  redis.call('ZREM', index, indexMember(field, old.spot))
  if old.expiresAt > 0 then redis.call('ZREM', expiries, field) end
  if old.creator ~= '' and redis.call('HINCRBY', owned, old.creator, -1) <= 0 then redis.call('HDEL', owned, old.creator) end
end

local function requireWrites()
  requireCommands({ HSET = { '', '' }, HDEL = { '' }, HINCRBY = { '', '1' }, ZADD = { '0', '' }, ZREM = { '' }, UNLINK = {} })
end

local function saveMeta()
  redis.call('HSET', meta, 'format', head[1], 'geometry', head[2], 'last', digits(last), 'floor', digits(floor), 'depth', depth)
end
local function nextVersion()
  last = math.max(last + 1, nowUs)
  return last
end
local function raiseFloor(to)
  floor = to
  redis.call('UNLINK', revisions)
end

-- After a tile of the finest depth comes the id, which can begin with any byte of UTF-8.
local function past(tile) return '(' .. tile .. string.char(255) end

local function inTile(tile, limit)
  local found, prefix = {}, prefixIn(tile)
  -- All other spaces sort before the digits of default.
  local from = tile == '' and '[0' or '[' .. tile
  for _, member in ipairs(redis.call('ZRANGEBYLEX', index, from, past(tile), 'LIMIT', 0, limit)) do
    local fullId = prefix .. '\\n' .. string.sub(member, #prefix + ${SPOT_DIGITS + 1})
    found[#found + 1] = fullId
    found[#found + 1] = whole(redis.call('HGET', records, fieldOf(fullId)))
  end
  return found
end
`;

/** The rules of `MemoryLedger`. Further keys: the term, and each write's outcome. */
const EXCHANGE = `${PRELUDE}
local shownTerm, tileDepth, since, writeCount = ARGV[2], tonumber(ARGV[3]), ARGV[4], #KEYS - 7
local tentative, maxTouched, amongCount = ARGV[5] == '1', tonumber(ARGV[6]), tonumber(ARGV[7])
local term = redis.call('GET', KEYS[7]) == shownTerm and shownTerm or digits(math.max(nowUs, shownTerm + 1))
-- A full or read-only Redis refuses this, and can still be read.
local function renewTerm() return redis.pcall('SET', KEYS[7], term, 'PX', ${TERM_MS}).err end
local refused = renewTerm()
head[3] = refused or ''
local full = refused and isFull(refused)
if full then
  -- Redis lets a script that begins with a delete write on. That is used only to remove objects.
  redis.pcall('DEL', KEYS[7])
  refused = renewTerm()
end
local writable = not refused
local lastBefore, changes = last, {}

-- A Redis that has restarted or failed over may have lost changes that shards have seen.
local function noteRun()
  local info = redis.pcall('INFO', 'server')
  local run = type(info) == 'string' and string.match(info, 'run_id:(%w+)') or ''
  if last > 0 and stored[7] == run then return end
  raiseFloor(nextVersion())
  redis.call('HSET', meta, 'run', run)
end
if writable and last > 0 and (since ~= '' or writeCount > 0) then noteRun() end

local function isMarker(tile) return string.sub(tile, -1) == '"' end
local function isEmpty(tile) return #redis.call('ZRANGEBYLEX', index, '[' .. tile, past(tile), 'LIMIT', 0, 1) == 0 end

local function revisionOf(tile)
  if isMarker(tile) then return isEmpty(tile) and ${NO_OBJECTS} or last end
  if #tile - #prefixIn(tile) ~= depth then return last end
  return tonumber(redis.call('ZSCORE', revisions, tile) or floor)
end

local function change(field, old, spot, rest)
  if #changes == 0 then requireWrites() end
  if last == 0 then noteRun() end
  if depth ~= tileDepth then
    depth = tileDepth
    raiseFloor(last)
  end
  local prefix, id = split(field)
  if prefix ~= '' and head[1] == '1' then
    head[1] = '${OBJECT_FORMAT}'
    saveMeta()
  end
  local from, to = old and prefix .. string.sub(old.spot, 1, depth), spot and prefix .. string.sub(spot, 1, depth)
  local tiles, previous = (from and to and from ~= to) and { from, to } or { from or to }, {}
  if prefix ~= '' and not old and isEmpty(prefix) then tiles[2] = prefix end
  for i, tile in ipairs(tiles) do previous[i] = { tile, digits(revisionOf(tile)) } end
  local version = digits(nextVersion())
  for _, tile in ipairs(tiles) do redis.call('ZADD', revisions, version, tile) end
  if old then unfile(field, old) end
  local record = spot and version .. ' ' .. spot .. ' ' .. rest
  if record then file(live, field, record) end
  changes[#changes + 1] = { prefix .. '\\n' .. id, version, record or '', previous }
  return version
end

local function distance(ax, ay, bx, by)
  if geometry == 'plane' then return math.sqrt((ax - bx) ^ 2 + (ay - by) ^ 2) end
  local r = math.pi / 18e8
  local h = math.sin((ay - by) * r / 2) ^ 2 + math.cos(ay * r) * math.cos(by * r) * math.sin((ax - bx) * r / 2) ^ 2
  return 2 * 637100880 * math.asin(math.sqrt(math.min(math.max(h, 0), 1)))
end

local function decide(fullId, version, spot, x, y, state, readOnly, ttlMs, writer, writerX, writerY, reach, maxObjects,
  maxInWorld, maxInTile)
  local field = fieldOf(fullId)
  local old, put, trusted = read(field), spot ~= '', writer == ''
  if old and old.expiresAt > 0 and old.expiresAt <= nowMs then
    change(field, old)
    old = nil
  end
  local function beyond(toX, toY)
    return not trusted and distance(tonumber(writerX), tonumber(writerY), toX, toY) > tonumber(reach)
  end
  local current = old and old.version or 0
  if put and beyond(tonumber(x), tonumber(y)) then return '${Verdict.outOfReach}' end
  if old and beyond(old.x, old.y) then return version == '0' and '${Verdict.conflict}' or '${Verdict.outOfReach}' end
  if tonumber(version) ~= current or not (old or put) then return '${Verdict.conflict} ' .. digits(current) end
  if not trusted and old and old.readOnly == '1' then return '${Verdict.readOnly}' end
  if not put then return '${Verdict.written} ' .. change(field, old) end
  if not (trusted or old) and tonumber(redis.call('HGET', owned, writer) or 0) >= tonumber(maxObjects) then
    return '${Verdict.tooManyOwned}'
  end
  if not old and maxInWorld ~= '' and redis.call('HLEN', records) >= tonumber(maxInWorld) then
    return '${Verdict.worldFull}'
  end
  local path = string.sub(spot, 1, tileDepth)
  local tile = split(field) .. path
  if not (old and string.sub(old.spot, 1, tileDepth) == path)
    and redis.call('ZLEXCOUNT', index, '[' .. tile, past(tile)) >= tonumber(maxInTile) then
    return '${Verdict.tileFull}'
  end
  if state == '${SAME_STATE}' then state = old and string.match(redis.call('HGET', records, field), '^.-\\n.-\\n(.*)') or '' end
  if readOnly == '' then readOnly = old and old.readOnly or '0' end
  local expiresAt = ttlMs == '' and (old and old.expiresAt or 0) or ttlMs == '0' and 0 or nowMs + ttlMs
  local rest = x .. ' ' .. y .. ' ' .. readOnly .. ' ' .. digits(expiresAt) .. '\\n' .. (old and old.creator or writer)
  return '${Verdict.written} ' .. change(field, old, spot, rest .. '\\n' .. state)
end

local overLimit = { ['${Verdict.tooManyOwned}'] = true, ['${Verdict.worldFull}'] = true, ['${Verdict.tileFull}'] = true }

-- While Redis is full nothing may add to it, not even the memory of a refusal.
local function settle(key, at)
  local put = ARGV[at + 2] ~= ''
  if full and put then return '${Verdict.unavailable}' end
  local outcome = decide(unpack(ARGV, at, at + 14))
  if tentative and overLimit[outcome] then return outcome end
  if full and not string.find(outcome, '^${Verdict.written} ') then return '${Verdict.unavailable}' end
  redis.call('SET', key, outcome, 'PX', ${OUTCOME_MEMORY_MS})
  return outcome
end

local outcomes, at = {}, 8 + (amongCount or 0)
for i = 1, writeCount do
  if not writable then outcomes[i] = '${Verdict.unavailable}'
  elseif term ~= shownTerm then outcomes[i] = '${Verdict.stale}'
  else outcomes[i] = redis.call('GET', KEYS[7 + i]) or settle(KEYS[7 + i], at) end
  at = at + 15
end

if since ~= '' and writable then
  local due = redis.call('ZRANGEBYSCORE', expiries, '-inf', digits(nowMs), 'LIMIT', 0, ${EXCHANGE_LIMITS.expiries})
  for _, field in ipairs(due) do change(field, read(field)) end
  if redis.call('ZCARD', revisions) > redis.call('HLEN', records) + ${MAX_SPARE_REVISIONS} then raiseFloor(nextVersion()) end
end

local tiles, loaded = {}, 0
if at <= #ARGV and last == 0 and writable then noteRun() end
while last > 0 and at <= #ARGV and loaded < ${EXCHANGE_LIMITS.objects} do
  local found = isMarker(ARGV[at]) and {} or inTile(ARGV[at], ${MAX_TILE_OBJECTS})
  tiles[#tiles + 1] = { ARGV[at], digits(revisionOf(ARGV[at])), found }
  loaded, at = loaded + #found / 2, at + 1
end

local touched, changed = {}, 0
if since ~= '' and tonumber(since) < last then changed = redis.call('ZCOUNT', revisions, '(' .. since, '+inf') end
if changed > 0 and amongCount then
  for i = 8, 7 + amongCount do
    local revision = redis.call('ZSCORE', revisions, ARGV[i])
    if revision and tonumber(revision) > tonumber(since) then
      touched[#touched + 1] = ARGV[i]
      touched[#touched + 1] = revision
    end
  end
elseif changed > 0 and changed <= (maxTouched or changed) then
  touched = redis.call('ZRANGEBYSCORE', revisions, '(' .. since, '+inf', 'WITHSCORES', 'LIMIT', 0, ${EXCHANGE_LIMITS.touched})
end
if last ~= lastBefore then saveMeta() end
return { head, writable and term or shownTerm, outcomes, changes, tiles, touched, changed, digits(last), digits(floor), depth }`;

export const OBJECT_SCRIPTS = {
  exchange: EXCHANGE,

  getObject: `${PRELUDE}
head[3] = writeRefusal()
return { head, whole(redis.call('HGET', records, fieldOf(ARGV[2]))) or '', nowMs }`,

  listTile: `${PRELUDE}
head[3] = writeRefusal()
return { head, inTile(ARGV[2], ARGV[3]), nowMs }`,

  // Each counter is a kind and a name.
  countObjects: `${PRELUDE}
local counts = {}
for i = 2, #ARGV, 2 do
  local kind, name = ARGV[i], ARGV[i + 1]
  counts[i / 2] = kind == 'world' and redis.call('HLEN', records)
    or kind == 'tile' and redis.call('ZLEXCOUNT', index, '[' .. name, past(name))
    or tonumber(redis.call('HGET', owned, name) or 0)
end
return { head, counts }`,

  // A further key: by holder, the time at which its intent ends, and the intent.
  intend: `${PRELUDE}
local intents, holder, intent, others = KEYS[7], ARGV[2], ARGV[3], {}
if intent == '[]' then redis.call('HDEL', intents, holder)
else
  redis.call('HSET', intents, holder, digits(nowMs + ${TERM_MS}) .. ' ' .. intent)
  redis.call('PEXPIRE', intents, ${TERM_MS})
end
local found = redis.call('HGETALL', intents)
for i = 1, #found, 2 do
  local untilMs, other = string.match(found[i + 1], '^(%d+) (.*)')
  if tonumber(untilMs) < nowMs then redis.call('HDEL', intents, found[i])
  elseif found[i] ~= holder then others[#others + 1] = other end
end
return { head, others }`,

  // Replaces the record of the import under way, if it is still the one expected. Returns the one that it found.
  recordImport: `${PRELUDE}
if head[4] == ARGV[2] then
  if ARGV[3] == '' then redis.call('HDEL', meta, 'import') else redis.call('HSET', meta, 'import', ARGV[3]) end
end
return { head, head[4] }`,

  scanObjects: `${PRELUDE}
local cursor, found = unpack(redis.call('HSCAN', records, ARGV[2], 'COUNT', 1000))
for i = 2, #found, 2 do found[i - 1], found[i] = fullIdOf(found[i - 1]), whole(found[i]) end
return { head, cursor, found }`,

  // Further keys, here and below: an import's own records, index, expiries and owned, and the mark that it is prepared.
  stageObjects: `${PRELUDE}
local staged = { unpack(KEYS, 7, 10) }
for i = 2, #ARGV, 2 do file(staged, fieldOf(ARGV[i]), ARGV[i + 1]) end
for _, key in ipairs(staged) do redis.call('EXPIRE', key, ${STAGING_SECONDS}) end
return { head }`,

  // Makes sure that nothing but a loss of data can fail the commit.
  prepareObjects: `${PRELUDE}
if redis.call('HLEN', KEYS[7]) ~= tonumber(ARGV[2]) then return { head, 'lost' } end
requireWrites()
requireCommands({ PERSIST = {}, RENAME = { meta }, HGETALL = {} })
redis.call('SET', KEYS[11], '')
for i = 7, 10 do redis.call('PERSIST', KEYS[i]) end
return { head, redis.call('EXISTS', records) == 0 and 'empty' or 'used' }`,

  // With the name of an import, it commits what was prepared, and may be repeated.
  commitObjects: `${PRELUDE}
local name = ARGV[7]
if name and redis.call('EXISTS', KEYS[11]) == 0 then
  return { head, redis.call('HGET', meta, 'imported') == name and 'done' or 'lost' }
end
local staged, count, replace, mergeLimit = { unpack(KEYS, 7, 10) }, tonumber(ARGV[2]), ARGV[3] == '1', tonumber(ARGV[4])
if not name and redis.call('HLEN', staged[1]) ~= count then return { head, 'lost' } end
local swap = replace or redis.call('EXISTS', records) == 0
if not (name or swap) and count > mergeLimit then return { head, 'too many' } end
requireWrites()
requireCommands(swap and { PERSIST = {}, RENAME = { meta } } or { HGETALL = {}, HGET = { '' } })
local version = digits(nextVersion())
raiseFloor(last)
if ARGV[5] ~= '' then head[2] = ARGV[5] end
if swap or ARGV[6] ~= '1' then head[1] = ARGV[6] end
saveMeta()
if swap then
  redis.call('HSET', meta, 'base', version)
  redis.call('UNLINK', unpack(live))
  for i, key in ipairs(staged) do
    redis.call('PERSIST', key)
    if redis.call('EXISTS', key) == 1 then redis.call('RENAME', key, live[i]) end
  end
else
  local found = redis.call('HGETALL', staged[1])
  for i = 1, #found, 2 do
    local old = read(found[i])
    if old then unfile(found[i], old) end
    file(live, found[i], version .. string.sub(found[i + 1], 2))
  end
end
redis.call('UNLINK', unpack(KEYS, 7, 11))
if name then redis.call('HSET', meta, 'imported', name) end
return { head, 'done' }`,

  dropStaged: `redis.call('UNLINK', unpack(KEYS, 7, 11))`,
} as const;
