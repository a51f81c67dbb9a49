import { expect, test } from 'vitest';
import { Dice } from './dice.ts';
import { ROUTINE_EVENTS } from './events.ts';
import { Fleet } from './fleet.ts';
import { Socket } from './socket.ts';

const PLAIN = { geometry: 'plane', k: 2, range: undefined, positionGrid: undefined, maxWatched: 2000 };

/** Each jump changes the height, and nothing else does. */
class Witness extends Socket {
  readonly counts = { jumps: 0, unmarkedJumps: 0, steps: 0, markedSteps: 0 };
  readonly #heights = new Map();

  protected receive({ enter = [], move = [] }) {
    for (const { id, z } of enter) this.#heights.set(id, z);
    for (const { id, z = this.#heights.get(id), jump } of move) {
      const jumped = z !== this.#heights.get(id);
      this.counts[jumped ? 'jumps' : 'steps']++;
      if (jumped !== !!jump) this.counts[jumped ? 'unmarkedJumps' : 'markedSteps']++;
      this.#heights.set(id, z);
    }
  }
}

/** Returns what the players, a camera and a gateway saw of a crowd that walks and jumps while shards split and merge. */
async function watchJumps(seed: number) {
  const dice = new Dice(seed);
  const fleet = new Fleet(dice, Infinity, PLAIN);
  fleet.network.maxDelayMs = 40;
  for (const add of ['addShard', 'addShard', 'addShard', 'addProxy']) fleet[add]();
  await fleet.time.run(1000);
  const open = (name: string, greeting) => {
    const socket = new Witness(name, fleet, fleet.proxies[0]);
    socket.send({
      ...greeting,
      times: true,
      token: JSON.stringify({ id: name, groups: [], grants: ['spectator', 'gateway'] }),
    });
    return socket;
  };
  const poses = Array.from({ length: 30 }, (_, index) => ({ x: 10 * index, y: 5 * (index % 3), z: 1 }));
  const players = poses.map((pose, index) => open(`p${index}`, { type: 'join', ...pose }));
  const camera = open('camera', { type: 'watch', area: { minX: -99, minY: -99, maxX: 999, maxY: 99 } });
  const gateway = open('gateway', { type: 'gateway' });
  await fleet.time.run(500);
  for (const avatar of [0, 1, 2, 3]) gateway.send({ type: 'join', avatar, id: `g${avatar}`, x: 80 * avatar + 5, y: 2 });
  await fleet.time.run(500);

  for (let step = 0; step < 60; step++) {
    if (step % 8 === 0) ROUTINE_EVENTS[step === 0 ? 'split' : dice.pick(['split', 'merge'])](fleet, undefined);
    for (const [index, pose] of poses.entries()) {
      const jump = dice.chance(0.05);
      pose.z += Number(jump);
      pose.y += 0.01;
      players[index].send({ type: 'move', ...pose, jump });
    }
    await fleet.time.run(100);
  }
  return { players, cameras: [camera], gateways: [gateway] };
}

test('a jump keeps its mark while the jumper or its viewer changes shards, and few steps get one', async () => {
  const worlds = [];
  for (let seed = 0; seed < 12; seed++) worlds.push(await watchJumps(seed));
  for (const kind of ['players', 'cameras', 'gateways']) {
    const total = (name: string) =>
      worlds.flatMap((world) => world[kind]).reduce((sum, { counts }) => sum + counts[name], 0);
    expect(total('jumps'), kind).toBeGreaterThan(500);
    expect.soft(total('unmarkedJumps'), kind).toBe(0);
    expect.soft(total('markedSteps') / total('steps'), kind).toBeLessThan(0.05);
  }
});
