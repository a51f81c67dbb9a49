// Starts a world, grows food in it, lets bots forage and fight, and serves the page.
import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectGateway } from 'kiwano/client';
import { STARTING, servePage, startWorld } from '../shared/host.js';
import { anywhere, attack, eat, foodIn, gap, healthOf, nearest, REACH, revive, stepToward } from './page/rules.js';

const FOOD = 40;
const apiKey = randomBytes(24).toString('hex');
let url;
const page = await servePage(new URL('page/', import.meta.url), { '/world': () => (url ? [200, { url }] : STARTING) });
url = await startWorld(['--shards', '2'], { KIWANO_API_KEY: apiKey });
const gateway = await connectGateway(url, { token: apiKey });
const { objects } = gateway;
const report = (error) => console.error(error.message);

async function runBot(id) {
  let at = anywhere();
  const bot = await gateway.join({ id, ...at });
  for (; ; await sleep(250)) {
    const [food, rival] = [nearest(foodIn(objects), at), nearest(gateway.neighbors.values(), at)];
    if (!(healthOf(objects, id)?.state.points > 0)) await revive(bot, objects).catch(report);
    else if (rival && gap(rival, at) <= REACH && Math.random() < 0.2) await attack(bot, objects, rival).catch(report);
    else if (food && gap(food, at) <= REACH) await eat(bot, objects, food).catch(report);
    else if (food) {
      at = stepToward(at, food, 0.4);
      bot.move(at);
    }
  }
}

for (let bot = 1; bot <= 5; bot++) runBot(`Bot ${bot}`);
setInterval(() => {
  const food = { id: randomUUID(), ...anywhere(), state: { food: true }, ttlMs: 60_000 };
  if (foodIn(objects).length < FOOD) gateway.putObject(food).catch(report);
}, 100);

console.log(`The game is at ${page}`);
console.log(`Its live map is at ${url}/#key=${apiKey}`);
