// Scripted visitors, so that the first person does not find the venue empty. They share one gateway connection.
import { connectGateway } from 'kiwano/client';
import { nearestAllowed, planOf } from './page/venue.js';

const NAMES = 'Noor Kenji Lena Omar Priya Theo Yara Ivan Zoe Malik Sana Hugo Ines Ravi Mei Jonas Ayo'.split(' ');
const SPACES = ['floor-1', 'hall', 'floor-2'];
const STEP_MS = 200;

async function addBot(gateway, number) {
  const space = SPACES[number % SPACES.length];
  const { tables, width, height } = planOf(space);
  const table = tables[Math.floor(number / 9) % tables.length] ?? { x: width / 2, y: 0.58 * height, radius: 5 };
  // Three bots share a table.
  let angle = (tables.length ? 0.7 : 0.14) * number;
  function spot() {
    const [x, y] = [Math.cos(angle), Math.sin(angle)].map((part) => part * (table.radius + 0.9));
    return nearestAllowed(space, { x: table.x + x, y: table.y + (tables.length ? y : y / 2) }, 'guest');
  }
  // A background avatar takes nobody's place among the nearest.
  const fields = { background: true, trusted: { name: NAMES[number % NAMES.length], role: 'bot' } };
  const bot = await gateway.join({ id: `bot:${number}`, space, ...spot(), fields });
  setInterval(() => {
    if (Math.sin(Date.now() / 4000 + table.x) < 0.9) return;
    angle += 0.1 / table.radius;
    bot.move(spot());
  }, STEP_MS);
}

export async function startBots({ url, apiKey }, count) {
  const gateway = await connectGateway(url, { token: apiKey });
  await Promise.all(Array.from({ length: count }, (_, number) => addBot(gateway, number)));
}
