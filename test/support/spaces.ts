import { SignJWT } from 'jose';
import { expect } from 'vitest';
import { until } from './client.ts';

export const JWT_SECRET = 'a secret that is long enough to sign with';

export const tokenWith = (claims) =>
  new SignJWT(claims).setProtectedHeader({ alg: 'HS256' }).setExpirationTime('1h').sign(Buffer.from(JWT_SECRET));

/** A call of the server API that must succeed. */
export async function change({ url, apiKey }, method, path, body) {
  const headers = { authorization: `Bearer ${apiKey}`, 'content-type': 'application/json' };
  const response = await fetch(`${url}/v1/${path}`, { method, headers, body: JSON.stringify(body) });
  const reply = await response.json();
  expect(response.status, reply.message).toBe(200);
  return reply;
}

/** Takes a bare client to a space, and resolves with its first view there. */
export async function travel(client, space, position = client.position) {
  const { resets } = client;
  expect(await client.request({ type: 'travel', space, ...position })).toMatchObject({ type: 'ack' });
  client.position = position;
  await until(() => expect(client.resets).toBeGreaterThan(resets));
}
