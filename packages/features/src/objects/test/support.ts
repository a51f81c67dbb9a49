import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { kiwanoCommand } from '../../../../../test/support/role-fleet.ts';

/** Calls a dev fleet's server API. */
export const callerOf = (world) => async (method, path, body?) => {
  const headers = { authorization: `Bearer ${world.apiKey}`, ...(body && { 'content-type': 'application/json' }) };
  const reply = await fetch(`${world.url}/v1/${path}`, { method, headers, body: JSON.stringify(body) });
  return { status: reply.status, ...(await reply.json()) };
};

export async function objectsCommand(redis, args, input = '') {
  const { argv, env } = kiwanoCommand(['objects', ...args], { KIWANO_REDIS: redis.url });
  const child = spawn(process.execPath, argv, { env });
  child.stdin.on('error', () => {}).end(input);
  const [out, error, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { out, error, code };
}
