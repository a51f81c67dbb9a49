// Starts a world, puts the show in it, serves the page, and sells tickets: tokens that name a fan and a team.
import { randomBytes } from 'node:crypto';
import { SignJWT } from 'jose';
import { STARTING, servePage, startWorld } from '../shared/host.js';
import { startShow, TEAMS } from './show.js';

const { FANS = 1500 } = process.env;
const [secret, apiKey] = [randomBytes(24).toString('hex'), randomBytes(24).toString('hex')];

let url;

const mint = (claims) =>
  new SignJWT(claims).setProtectedHeader({ alg: 'HS256' }).setExpirationTime('12h').sign(Buffer.from(secret));

/** A real box office would check a login here. The tail of the id lets two fans share a name. */
async function sellTicket(query) {
  if (!url) return STARTING;
  const [name, team] = [query.get('name')?.trim(), query.get('team')];
  if (!name || name.length > 24 || /\p{Cc}/u.test(name) || !TEAMS.includes(team))
    return [400, { error: 'Give a name of up to 24 letters, and choose a team.' }];
  return [200, { url, token: await mint({ sub: `${name}#${randomBytes(4).toString('hex')}`, groups: [team] }) }];
}

const page = await servePage(new URL('page/', import.meta.url), { '/ticket': sellTicket });
const flags = ['--shards', '2', '--split-at', '1000', '--density-cell', '4'];
url = await startWorld(flags, { KIWANO_JWT_SECRET: secret, KIWANO_API_KEY: apiKey });
await startShow(url, mint, Number(FANS));

console.log(`The concert is at ${page}`);
console.log(`Its live map is at ${url}/#key=${apiKey}`);
