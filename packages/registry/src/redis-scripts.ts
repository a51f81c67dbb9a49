import { CLAIM_SCRIPTS } from './claim-scripts.ts';
import { MEMBER_SCRIPTS } from './member-scripts.ts';
import { CLOCK } from './script-checks.ts';

/** Each script is atomic, and has the same effect when it is repeated. */
export const SCRIPTS = {
  ...MEMBER_SCRIPTS,
  ...CLAIM_SCRIPTS,

  holdLease: `
local lease, holder, ttlMs = KEYS[1], ARGV[1], ARGV[2]
if (redis.call('GET', lease) or holder) ~= holder then return 0 end
redis.call('SET', lease, holder, 'PX', ttlMs)
return 1`,

  releaseLease: `
if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end`,

  holdQuota: `${CLOCK}
local places, holder, ttlMs, limit = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3])
redis.call('ZREMRANGEBYSCORE', places, '-inf', digits(nowMs))
local heldUntil = redis.call('ZSCORE', places, holder)
if not heldUntil and limit and redis.call('ZCARD', places) >= limit then return 0 end
redis.call('ZADD', places, digits(math.max(heldUntil or 0, nowMs + ttlMs)), holder)
if redis.call('PTTL', places) < tonumber(ttlMs) then redis.call('PEXPIRE', places, ttlMs) end
return 1`,

  releaseQuota: `redis.call('ZREM', KEYS[1], ARGV[1])`,
} as const;

export type ScriptName = keyof typeof SCRIPTS;
