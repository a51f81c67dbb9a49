import { RESUMES_KEPT } from './registry.ts';
import { CHECKS } from './script-checks.ts';

/** Every deadline is on Redis's clock, so the roles' clocks need not agree. */
const PRELUDE = `${CHECKS}
local time = redis.call('TIME')
local nowUs = time[1] * 1000000 + time[2]
local nowMs = math.floor(nowUs / 1000)

-- Lua's own formatting keeps only 14 digits.
local function digits(number) return string.format('%.0f', number) end

local function heardFrom(liveProxies, proxy, silenceMs)
  redis.call('ZREMRANGEBYSCORE', liveProxies, '-inf', digits(nowMs))
  redis.call('ZADD', liveProxies, digits(nowMs + silenceMs), proxy)
  if redis.call('PTTL', liveProxies) < tonumber(silenceMs) then redis.call('PEXPIRE', liveProxies, silenceMs) end
end
`;

/** Each script is atomic, and has the same effect when it is repeated. */
export const SCRIPTS = {
  announce: `${PRELUDE}
local members, liveProxies = unpack(KEYS)
local role, id, report, ttlMs, silenceMs = unpack(ARGV)
local refusal = writeRefusal()
-- A full Redis lets a script that begins with a delete write on. Reports are small, and objects can only be
-- deleted while the roles find each other.
redis.call('HDEL', members, '')
redis.call('HSET', members, id, digits(nowMs) .. ' ' .. report)
redis.call('PEXPIRE', members, ttlMs)
if role == 'proxy' then heardFrom(liveProxies, id, silenceMs) end
return refusal`,

  members: `${PRELUDE}
local members, ttlMs = KEYS[1], ARGV[1]
-- Where members cannot announce themselves, their absence means nothing.
local refusal = writeRefusal()
if refusal ~= '' and not isFull(refusal) then return { err = refusal } end
requireCommands({ HSET = { '', '' }, HDEL = { '' }, PEXPIRE = { '1' } })
local fields, live = redis.call('HGETALL', members), {}
for i = 1, #fields, 2 do
  local reportedAt, report = string.match(fields[i + 1], '^(%d+) (.*)$')
  if reportedAt + ttlMs > nowMs then live[#live + 1] = { reportedAt, report }
  else redis.call('HDEL', members, fields[i]) end
end
return { live, refusal }`,

  holdLease: `
local lease, holder, ttlMs = KEYS[1], ARGV[1], ARGV[2]
if (redis.call('GET', lease) or holder) ~= holder then return 0 end
redis.call('SET', lease, holder, 'PX', ttlMs)
return 1`,

  releaseLease: `
if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end`,

  holdQuota: `${PRELUDE}
local places, holder, ttlMs, limit = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3])
redis.call('ZREMRANGEBYSCORE', places, '-inf', digits(nowMs))
local heldUntil = redis.call('ZSCORE', places, holder)
if not heldUntil and limit and redis.call('ZCARD', places) >= limit then return 0 end
redis.call('ZADD', places, digits(math.max(heldUntil or 0, nowMs + ttlMs)), holder)
if redis.call('PTTL', places) < tonumber(ttlMs) then redis.call('PEXPIRE', places, ttlMs) end
return 1`,

  releaseQuota: `redis.call('ZREM', KEYS[1], ARGV[1])`,

  claim: `${PRELUDE}
local liveProxies, lastConnection, claim, ban = unpack(KEYS)
local proxy, silenceMs, ttlMs, nonce, mayTake, shownResume, freshResume, freshNote = unpack(ARGV)
local refusal = writeRefusal()
heardFrom(liveProxies, proxy, silenceMs)
local function answer() return redis.call('HMGET', claim, 'connection', 'outcome', 'note') end
if redis.call('HGET', claim, 'nonce') == nonce then return answer() end
local banned = redis.call('GET', ban)
if banned then return banned end
local heldBy, heldConnection, heldResume, heldNote, resumes =
  unpack(redis.call('HMGET', claim, 'proxy', 'connection', 'resume', 'note', 'resumes'))
local live = heldBy and redis.call('ZSCORE', liveProxies, heldBy)
local resumed = live and shownResume ~= '' and shownResume == heldResume
if not resumed and (mayTake == 'none' or (live and mayTake == 'free')) then return false end
-- A resume adds no claim.
if not resumed and isFull(refusal) then return { err = refusal } end

-- The clock keeps connections growing when Redis loses its data, and the counter when the clock steps back.
local connection = digits(math.max(nowUs, (redis.call('GET', lastConnection) or 0) + 1, (heldConnection or 0) + 1))
redis.call('SET', lastConnection, connection)
redis.call('DEL', claim)
redis.call('HSET', claim, 'proxy', proxy, 'nonce', nonce, 'connection', connection,
  'resume', resumed and heldResume or freshResume, 'note', resumed and heldNote or freshNote)
-- The newest first, each as the connection that was resumed and the one that resumed it.
local kept = { resumed and heldConnection .. '-' .. connection or nil }
for pair in string.gmatch(resumes or '', '%S+') do if #kept < ${RESUMES_KEPT} then kept[#kept + 1] = pair end end
if #kept > 0 then redis.call('HSET', claim, 'resumes', table.concat(kept, ' ')) end
if heldBy then
  local undo = { 'proxy', heldBy, 'connection', heldConnection, 'resume', heldResume or '', 'note', heldNote or '',
    'resumes', resumes or '' }
  redis.call('HSET', claim, 'outcome', resumed and 'resumed' or 'replaced', 'undo', cjson.encode(undo))
elseif heldConnection then redis.call('HSET', claim, 'undo', cjson.encode({ 'connection', heldConnection }))
end
redis.call('PEXPIRE', claim, ttlMs)
return answer()`,

  // The connection stays behind until the key lapses, to fence off earlier ones.
  releaseClaim: `
local claim, connection = KEYS[1], ARGV[1]
local held, outcome, undo = unpack(redis.call('HMGET', claim, 'connection', 'outcome', 'undo'))
-- A fresh login that is abandoned must not bring back an avatar that has ended. The fourth value is its connection.
if outcome == 'replaced' and undo and cjson.decode(undo)[4] == connection then
  redis.call('HSET', claim, 'undo', cjson.encode({ 'connection', connection }))
end
if held and tonumber(held) > tonumber(connection) then return outcome == 'resumed' and held end
redis.call('HDEL', claim, 'proxy', 'nonce', 'resume', 'note', 'outcome', 'undo')`,

  wasResumed: `
local connection = tonumber(ARGV[1])
for from, to in string.gmatch(redis.call('HGET', KEYS[1], 'resumes') or '', '(%d+)-(%d+)') do
  if tonumber(from) <= connection and connection < tonumber(to) then return 1 end
end
return 0`,

  abandonClaim: `
local claim, nonce = KEYS[1], ARGV[1]
if redis.call('HGET', claim, 'nonce') ~= nonce then return end
local undo = redis.call('HGET', claim, 'undo')
redis.call('HDEL', claim, 'proxy', 'nonce', 'connection', 'resume', 'note', 'outcome', 'undo')
if undo then redis.call('HSET', claim, unpack(cjson.decode(undo))) end`,

  refreshClaims: `${PRELUDE}
local liveProxies, lastConnection = KEYS[1], KEYS[2]
local proxy, silenceMs, ttlMs = ARGV[1], ARGV[2], ARGV[3]
heardFrom(liveProxies, proxy, silenceMs)
local last, lost = tonumber(redis.call('GET', lastConnection) or 0), {}
for i = 1, #KEYS - 2 do
  local claim, connection = KEYS[i + 2], tonumber(ARGV[3 * i + 1])
  local resume, note = ARGV[3 * i + 2], ARGV[3 * i + 3]
  local held = tonumber(redis.call('HGET', claim, 'connection') or 0)
  -- The later connection wins, as it does on the shards.
  if held > connection then lost[#lost + 1] = i - 1
  else
    if held < connection then
      redis.call('HDEL', claim, 'nonce', 'note', 'outcome', 'undo')
      redis.call('HSET', claim, 'proxy', proxy, 'connection', digits(connection), 'resume', resume)
    end
    if note ~= '' then redis.call('HSET', claim, 'note', note) end
    redis.call('PEXPIRE', claim, ttlMs)
  end
  last = math.max(last, connection)
end
redis.call('SET', lastConnection, digits(last))
return lost`,

  holderOf: `return redis.call('HGET', KEYS[1], 'proxy')`,

  ban: `${PRELUDE}
local bans, ban = unpack(KEYS)
local id, durationMs, reason, limit = unpack(ARGV)
redis.call('ZREMRANGEBYSCORE', bans, '-inf', digits(nowMs))
if not redis.call('ZSCORE', bans, id) and redis.call('ZCARD', bans) >= tonumber(limit) then return 0 end
redis.call('SET', ban, reason, 'PX', durationMs)
redis.call('ZADD', bans, digits(nowMs + durationMs), id)
if redis.call('PTTL', bans) < tonumber(durationMs) then redis.call('PEXPIRE', bans, durationMs) end
return 1`,

  unban: `
redis.call('DEL', KEYS[2])
redis.call('ZREM', KEYS[1], ARGV[1])`,

  withdraw: `redis.call('HDEL', KEYS[1], ARGV[1])`,
} as const;

export type ScriptName = keyof typeof SCRIPTS;
