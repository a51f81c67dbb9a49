/** Lua with which a script learns what Redis would refuse, before it changes anything. */
export const CHECKS = `
-- The error that a write would get now, or ''. The condition never holds, so nothing is written.
local function writeRefusal()
  local absent = redis.call('PTTL', KEYS[1]) == -2
  local reply = redis.pcall('SET', KEYS[1], '', absent and 'XX' or 'NX')
  return type(reply) == 'table' and reply.err or ''
end
local function isFull(refusal) return string.find(refusal, 'OOM ', 1, true) ~= nil end

-- Redis does not undo a script that fails halfway. Before version 7 it cannot be asked beforehand.
local function requireCommands(commands)
  if not rawget(redis, 'acl_check_cmd') then return end
  for name, arguments in pairs(commands) do
    if not redis.acl_check_cmd(name, KEYS[1], unpack(arguments)) then
      error({ err = "NOPERM no permission to run the '" .. name .. "' command" })
    end
  end
end
`;

/** Every deadline is on Redis's clock, so the roles' clocks need not agree. */
export const CLOCK = `
local time = redis.call('TIME')
local nowUs = time[1] * 1000000 + time[2]
local nowMs = math.floor(nowUs / 1000)
-- Lua's own formatting keeps only 14 digits.
local function digits(number) return string.format('%.0f', number) end
`;
