import { globalNeighbors } from '@kiwano/geometry';
import { seededRandom } from '@kiwano/loadgen/models';
import { encodeJson, toSteps } from '@kiwano/protocol';
import { expect, test } from 'vitest';
import { Lockstep } from '../support/lockstep.ts';
import { watchers } from './watchers.ts';

const K = 6;
const WATCH_EVERY = 23;

// The simulator's crowds are too small to make a shard sort its slots, or to outgrow the kernel's memory often.
test.each([[undefined], [[10]]])('clients stay exact while a crowd swells and turns over (rates: %s)', (hopHz) => {
  const random = seededRandom(7);
  const { clients, onBatch } = watchers(WATCH_EVERY);
  const lockstep = new Lockstep({ shards: 1, settings: { k: K, lingerMs: 0, hopHz }, onBatch });
  const anywhere = () => Math.round((random() - 0.5) * 2e10);
  const states = new Map();
  const present = new Set<number>();
  for (let round = 0; round < 9; round++) {
    for (const index of present) {
      const [dice, { id }] = [random(), lockstep.avatars[index]];
      if (dice < 0.1 && present.delete(index)) lockstep.leave(index);
      else if (dice < 0.2) lockstep.move(index, anywhere(), anywhere());
      else if (dice < 0.5) lockstep.move(index, lockstep.avatars[index].x + 1, lockstep.avatars[index].y - 70_000);
      else if (dice < 0.55) {
        states.set(id, `${round}`.repeat(random() < 0.05 ? 30_000 : 3));
        lockstep.setState(index, encodeJson(states.get(id)));
      }
    }
    for (let added = 0; added < 40 * round + 3; added++) {
      present.add(lockstep.avatars.length);
      lockstep.insert({ id: `é${lockstep.avatars.length}`, x: anywhere(), y: anywhere() }, 0);
    }
    lockstep.tick();

    const crowd = [...present].map((index) => lockstep.avatars[index]);
    const neighbors = globalNeighbors(crowd, K);
    for (const [place, index] of [...present].entries()) {
      if (index % WATCH_EVERY !== 0) continue;
      const seen = [...clients.get(index).view.values()].map(
        ({ id, x, y, state }) => `${id} ${toSteps(x)} ${toSteps(y)} ${state}`,
      );
      const wanted = neighbors[place]
        .map((other) => crowd[other])
        .map(({ id, x, y }) => `${id} ${x} ${y} ${states.get(id) ?? null}`);
      expect(seen.sort()).toEqual(wanted.sort());
    }
  }
});
