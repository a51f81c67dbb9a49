import { RESUMES_KEPT } from './registry.ts';
import { CHECKS, CLOCK } from './script-checks.ts';

/** Gives the later of a claim's own note and an entry of `RedisNotes`, which also defines the revision. */
const LATEST_NOTE = `
local function latestNote(claim, entry)
  local held, heldRevision, heldNote = unpack(redis.call('HMGET', claim, 'connection', 'revision', 'note'))
  local connection, revision, note = string.match(entry, '^(%d+) (%d+) (.*)$')
  if connection == held and tonumber(revision) > tonumber(heldRevision or 0) then return note, revision end
  return heldNote, heldRevision
end
`;

/**
 * A claim is a hash. Either it has an expiry, or its proxy has confirmed it and `confirmed` has "PROXY ID" for it.
 * A proxy's `pulse` is a set that has '' for as long as the proxy counts as alive, and the ids that it should doubt.
 *
 * Those who are in the world must stay able to resume when Redis is full. It lets a script write on whose first write
 * needs no memory, so several begin with a write that changes nothing. That write must not empty the key: while its
 * slot migrates, a script cannot make a key anew.
 */
export const CLAIM_SCRIPTS = {
  // Another proxy's pulse may be on another node. So the script names the holder, and is run again with the verdict.
  claim: `${CHECKS}${CLOCK}${LATEST_NOTE}
local confirmed, lastConnection, claim, ban = unpack(KEYS)
local proxy, silenceMs, ttlMs, id, nonce, mayTake, shownResume, freshResume, freshNote, verdicts, entry = unpack(ARGV)
local refusal = writeRefusal()
local function answer() return { 'granted', unpack(redis.call('HMGET', claim, 'connection', 'outcome', 'note', 'from')) } end
if redis.call('HGET', claim, 'nonce') == nonce then return answer() end
local banned = redis.call('GET', ban)
if banned then return { 'banned', banned } end

local heldBy, heldConnection, heldResume, resumes, heardAt =
  unpack(redis.call('HMGET', claim, 'proxy', 'connection', 'resume', 'resumes', 'heardAt'))
local shown = shownResume ~= '' and shownResume == heldResume
local verdict = heldBy and cjson.decode(verdicts)[heldBy]
local live = heldBy and (heldBy == proxy or verdict or (heardAt or 0) + silenceMs > nowMs)
if not shown and (mayTake == 'none' or (live and mayTake == 'free')) then return { 'taken' } end
if heldBy and heldBy ~= proxy and verdict == nil then return { 'ask', heldBy } end
local resumed = live and shown
if not resumed and mayTake == 'none' then return { 'taken' } end
-- A resume adds no claim. A full Redis lets a script that begins with a delete write on.
if not resumed and isFull(refusal) then return { err = refusal } end
local heldNote, revision
if heldBy then
  heldNote, revision = latestNote(claim, entry)
  redis.call('ZREM', confirmed, heldBy .. ' ' .. id)
end

-- The clock keeps connections growing when Redis loses its data, and the counter when the clock steps back.
local connection = digits(math.max(nowUs, (redis.call('GET', lastConnection) or 0) + 1, (heldConnection or 0) + 1))
redis.call('SET', lastConnection, connection)
redis.call('DEL', claim)
redis.call('HSET', claim, 'proxy', proxy, 'nonce', nonce, 'connection', connection, 'heardAt', digits(nowMs),
  'resume', resumed and heldResume or freshResume, 'note', resumed and heldNote or freshNote)
-- The newest first, each as the connection that was resumed and the one that resumed it.
local kept = { resumed and heldConnection .. '-' .. connection or nil }
for pair in string.gmatch(resumes or '', '%S+') do if #kept < ${RESUMES_KEPT} then kept[#kept + 1] = pair end end
if #kept > 0 then redis.call('HSET', claim, 'resumes', table.concat(kept, ' ')) end
if heldBy then
  local undo = { 'proxy', heldBy, 'connection', heldConnection, 'resume', heldResume or '', 'note', heldNote or '',
    'resumes', resumes or '', 'heardAt', heardAt or '0', 'revision', revision or '0' }
  redis.call('HSET', claim, 'outcome', resumed and 'resumed' or 'replaced', 'from', heldBy, 'undo', cjson.encode(undo))
elseif heldConnection then redis.call('HSET', claim, 'undo', cjson.encode({ 'connection', heldConnection }))
end
redis.call('PEXPIRE', claim, ttlMs)
return answer()`,

  // The connection stays behind until the key lapses, to fence off earlier ones.
  releaseClaim: `
local confirmed, claim = unpack(KEYS)
local id, connection, ttlMs = unpack(ARGV)
local heldBy, held, outcome, undo = unpack(redis.call('HMGET', claim, 'proxy', 'connection', 'outcome', 'undo'))
-- A fresh login that is abandoned must not bring back an avatar that has ended. The fourth value is its connection.
if outcome == 'replaced' and undo and cjson.decode(undo)[4] == connection then
  redis.call('HSET', claim, 'undo', cjson.encode({ 'connection', connection }))
end
if held and tonumber(held) > tonumber(connection) then return outcome == 'resumed' and held end
redis.call('HDEL', claim, 'proxy', 'nonce', 'resume', 'note', 'revision', 'outcome', 'from', 'undo', 'heardAt')
if heldBy then redis.call('ZREM', confirmed, heldBy .. ' ' .. id) end
redis.call('PEXPIRE', claim, ttlMs)`,

  wasResumed: `
local connection = tonumber(ARGV[1])
for from, to in string.gmatch(redis.call('HGET', KEYS[1], 'resumes') or '', '(%d+)-(%d+)') do
  if tonumber(from) <= connection and connection < tonumber(to) then return 1 end
end
return 0`,

  // Gives the holder, who must confirm a claim that it gets back.
  abandonClaim: `
local claim, nonce = KEYS[1], ARGV[1]
if redis.call('HGET', claim, 'nonce') == nonce then
  local undo = redis.call('HGET', claim, 'undo')
  redis.call('HDEL', claim, 'proxy', 'nonce', 'connection', 'resume', 'note', 'outcome', 'from', 'undo')
  if undo then redis.call('HSET', claim, unpack(cjson.decode(undo))) end
end
return redis.call('HGET', claim, 'proxy')`,

  refreshClaims: `${CLOCK}
local confirmed, lastConnection, proxy, revision = KEYS[1], KEYS[2], ARGV[1], ARGV[2]
redis.call('ZREM', confirmed, '')
local last, lost, displaced = tonumber(redis.call('GET', lastConnection) or 0), {}, {}
local heardAt, confirming = digits(nowMs), {}
for i = 1, #KEYS - 2 do
  local claim, id, connection, resume, note = KEYS[i + 2], unpack(ARGV, 4 * i - 1, 4 * i + 2)
  local heldBy, held = unpack(redis.call('HMGET', claim, 'proxy', 'connection'))
  held, connection = tonumber(held or 0), tonumber(connection)
  -- The later connection wins, as it does on the shards.
  if held > connection then lost[#lost + 1] = i - 1
  elseif held < connection or heldBy == proxy then
    if held < connection then
      if heldBy and heldBy ~= proxy then
        redis.call('ZREM', confirmed, heldBy .. ' ' .. id)
        displaced[#displaced + 1] = { i - 1, heldBy }
      end
      redis.call('HDEL', claim, 'nonce', 'note', 'revision', 'outcome', 'from', 'undo')
      redis.call('HSET', claim, 'proxy', proxy, 'connection', digits(connection), 'resume', resume)
    end
    if note == '' then redis.call('HSET', claim, 'heardAt', heardAt)
    else redis.call('HSET', claim, 'heardAt', heardAt, 'note', note, 'revision', revision) end
    redis.call('PERSIST', claim)
    confirming[#confirming + 1] = '0'
    confirming[#confirming + 1] = proxy .. ' ' .. id
  end
  last = math.max(last, connection)
end
if #confirming > 0 then redis.call('ZADD', confirmed, unpack(confirming)) end
redis.call('SET', lastConnection, digits(last))
return { lost, displaced }`,

  holderOf: `return redis.call('HGET', KEYS[1], 'proxy')`,

  noteOf: `${LATEST_NOTE}
local claim, shownResume, entry = KEYS[1], unpack(ARGV)
return redis.call('HGET', claim, 'resume') == shownResume and (latestNote(claim, entry))`,

  saveNotes: `
local notes, ttlMs, lines = KEYS[1], ARGV[1], ARGV[2]
redis.call('HDEL', notes, '')
local idsAndEntries, from = {}, 1
while from <= #lines do
  local to = string.find(lines, '\\n', from, true)
  idsAndEntries[#idsAndEntries + 1] = string.sub(lines, from, to - 1)
  from = to + 1
end
redis.call('HSET', notes, unpack(idsAndEntries))
redis.call('HDEL', notes, '', unpack(ARGV, 3))
redis.call('PEXPIRE', notes, ttlMs)`,

  keepNotes: `redis.call('PEXPIRE', KEYS[1], ARGV[1])`,

  entryOf: `return redis.call('HGET', KEYS[1], ARGV[1])`,

  heartbeat: `
local pulse, silenceMs, most = KEYS[1], ARGV[1], ARGV[2]
redis.call('SREM', pulse, '-')
local known, doubted = 1 - redis.call('SADD', pulse, ''), {}
for _, id in ipairs(redis.call('SRANDMEMBER', pulse, most)) do
  if id ~= '' then
    doubted[#doubted + 1] = id
    redis.call('SREM', pulse, id)
  end
end
redis.call('PEXPIRE', pulse, silenceMs)
return { known, doubted }`,

  // Gives whether the proxy is alive.
  doubt: `
local pulse, silenceMs = KEYS[1], ARGV[1]
redis.call('SREM', pulse, '-')
for i = 2, #ARGV do redis.call('SADD', pulse, ARGV[i]) end
if redis.call('PTTL', pulse) == -1 then redis.call('PEXPIRE', pulse, silenceMs) end
return redis.call('SISMEMBER', pulse, '')`,

  confirmedBy: `
local proxy, after, most = unpack(ARGV)
local ids = redis.call('ZRANGEBYLEX', KEYS[1], '(' .. proxy .. ' ' .. after, '(' .. proxy .. '!', 'LIMIT', 0, most)
for i, member in ipairs(ids) do ids[i] = string.sub(member, #proxy + 2) end
return ids`,

  // Gives how many it has spared, because their proxy has written them lately.
  letLapse: `${CLOCK}
local confirmed, proxy, ttlMs, spareMs = KEYS[1], ARGV[1], ARGV[2], ARGV[3]
local spared = 0
for i = 2, #KEYS do
  local heldBy, heardAt = unpack(redis.call('HMGET', KEYS[i], 'proxy', 'heardAt'))
  if heldBy == proxy and spareMs ~= '0' and (heardAt or 0) + spareMs > nowMs then spared = spared + 1
  else
    redis.call('ZREM', confirmed, proxy .. ' ' .. ARGV[i + 2])
    if heldBy == proxy then redis.call('PEXPIRE', KEYS[i], ttlMs) end
  end
end
return spared`,

  // `holders` has when each proxy is due to be swept. One that a caller is given is left to that caller for a while.
  enrollHolder: `${CLOCK}
local holders, proxy, ttlMs = KEYS[1], ARGV[1], ARGV[2]
local later = digits(nowMs + ttlMs)
redis.call('ZREM', holders, proxy)
redis.call('ZADD', holders, later, proxy)
local due = redis.call('ZRANGEBYSCORE', holders, '-inf', digits(nowMs), 'LIMIT', 0, 1)[1]
if not due then return false end
redis.call('ZADD', holders, later, due)
return { due, later }`,

  forgetHolder: `
if tonumber(redis.call('ZSCORE', KEYS[1], ARGV[1]) or 0) == tonumber(ARGV[2]) then redis.call('ZREM', KEYS[1], ARGV[1]) end`,

  // `bans` only counts. The ban itself lies with the id's claim.
  countBan: `${CLOCK}
local bans, id, durationMs, limit = KEYS[1], unpack(ARGV)
redis.call('ZREMRANGEBYSCORE', bans, '-inf', digits(nowMs))
if not redis.call('ZSCORE', bans, id) and redis.call('ZCARD', bans) >= tonumber(limit) then return 0 end
redis.call('ZADD', bans, digits(nowMs + durationMs), id)
if redis.call('PTTL', bans) < tonumber(durationMs) then redis.call('PEXPIRE', bans, durationMs) end
return 1`,

  ban: `
redis.call('PERSIST', KEYS[1])
redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[1])`,

  unban: `redis.call('DEL', KEYS[1])`,

  banOf: `return redis.call('GET', KEYS[1])`,

  uncountBan: `redis.call('ZREM', KEYS[1], ARGV[1])`,
} as const;
