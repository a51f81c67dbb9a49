// Stocks the arena and each dungeon with monsters and loot, and clears a dungeon away when its players have gone.
import { setTimeout as sleep } from 'node:timers/promises';
import { openLair } from './monsters.js';
import { mapOf } from './page/maps.js';
import { ignore } from './rules/errors.js';
import { GATE_OPEN_MS } from './rules/portal.js';

const RESTOCK_MS = 20_000;
const CHECK_MS = 1000;
const LOOT = { $: 'gold', '+': 'heart' };
const report = (error) => console.error(error.message);

/** Version 0 creates an object, so loot that is still there stays as it is. */
async function placeLoot(api, space) {
  for (const [mark, loot] of Object.entries(LOOT))
    for (const [index, at] of mapOf(space).find(mark).entries())
      await api
        .putObject({ id: `${loot}-${index}`, version: 0, space, ...at, state: { loot } })
        .catch(ignore('conflict'));
}

export async function keepArena(world, { monsters }) {
  const lair = monsters ? await openLair(world, 'default') : undefined;
  const restock = () => Promise.all([lair?.fill(), placeLoot(world.api, 'default')]).catch(report);
  await restock();
  setInterval(restock, RESTOCK_MS);
}

async function keepDungeon(world, name) {
  const { api } = world;
  const lair = await openLair(world, name);
  try {
    await Promise.all([lair.fill(), placeLoot(api, name), sleep(GATE_OPEN_MS)]);
    do await sleep(CHECK_MS);
    while ((await api.findSpace({ name })).avatars > lair.count());
  } finally {
    await lair.close();
  }
  while ((await api.findSpace({ name })).avatars > 0) await sleep(CHECK_MS);
  await api.deleteSpace({ name });
}

/** The rules emit an event for each dungeon that they open. */
export async function keepDungeons(world) {
  for await (const { type, name, data } of world.api.events())
    if (type === 'custom' && name === 'dungeon') keepDungeon(world, data).catch(report);
}
