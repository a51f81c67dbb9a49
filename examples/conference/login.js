// Stands in for your own login: a name belongs to the browser that first used it, and the host's link makes a host.
import { createHash } from 'node:crypto';
import { z } from 'zod';
import { changePerson, register } from './database.js';
import { LOBBY } from './page/venue.js';

const Login = z.object({
  name: z.string().regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N} .'-]{0,19}$/u),
  browserKey: z.string().min(16),
  hostKey: z.string().nullish(),
});

const hash = (text) => createHash('sha256').update(text).digest('hex');

/** Gives a status, and the token's claims or an error. The rules decide who may enter which of these spaces. */
export async function logIn(request, hostKey) {
  const { data } = Login.safeParse(request);
  if (!data) return [400, { error: 'Give a name of up to 20 letters and digits.' }];
  const owner = hash(data.browserKey);
  const person = await register(data.name.normalize('NFKC').replace(/ +/g, ' ').trim().slice(0, 20), owner);
  if (!person) return [403, { error: 'The conference is sold out.' }];
  if (person.owner !== owner) return [403, { error: 'Somebody else has that name.' }];
  if (data.hostKey && hash(data.hostKey) === hash(hostKey)) await changePerson(person.id, () => ({ role: 'host' }));
  return [200, { claims: { sub: person.id, space: LOBBY, spaces: ['floor-*', 'hall', 'room-*'] } }];
}
