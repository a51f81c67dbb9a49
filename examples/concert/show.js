// The bots: a singer whom everybody sees and hears, and fans, who all share one gateway connection.
import { connect, connectGateway } from 'kiwano/client';

export const TEAMS = ['foxes', 'owls'];

const LYRICS = ['Is anybody out there?', 'Three links away from you', 'No walls, no seams', 'One world tonight!'];
const CHEERS = ['Where are you all?', 'I am left of the stage', 'This is my song!', 'Meet at the back later?'];

const pick = (items) => items[Math.floor(Math.random() * items.length)];

async function sing(url, token) {
  const singer = await connect(url, { token, featured: true, x: 0, y: 4 });
  setInterval(() => singer.move({ x: 8 * Math.sin(Date.now() / 3000), y: 4 + Math.sin(Date.now() / 1100) }), 100);
  let line = 0;
  // What a featured avatar sends goes to the whole world.
  setInterval(() => singer.send({ sing: LYRICS[line++ % LYRICS.length] }), 2500);
}

/** The stage is at the origin. The crowd fans out below it, and thins toward the back. */
async function addFan(gateway, number) {
  const [distance, angle] = [5 + 60 * Math.random() ** 0.9, (Math.random() - 0.5) * 2.1];
  const spot = { x: distance * Math.sin(angle) + (Math.random() - 0.5) * 16, y: -distance * Math.cos(angle) };
  const team = number <= 6 ? TEAMS[number % TEAMS.length] : undefined;
  const fan = await gateway.join({ id: `Bot ${number}`, ...spot, groups: team ? [team] : [] });
  const sway = () => fan.move({ x: spot.x + Math.random() - 0.5, y: spot.y + Math.random() - 0.5 });
  setInterval(sway, 1500 + 1500 * Math.random());
  if (team) setInterval(() => fan.send({ say: pick(CHEERS) }, { group: team }), 15_000 + 30_000 * Math.random());
}

export async function startShow(url, mint, fans) {
  await sing(url, () => mint({ sub: 'The Singer', grants: ['featured'] }));
  const gateway = await connectGateway(url, { token: () => mint({ sub: 'fans', grants: ['gateway'] }) });
  await Promise.all(Array.from({ length: fans }, (_, index) => addFan(gateway, index + 1)));
}
