import { expect, test } from 'vitest';
import { Dice } from '../../../../../test/fault-sim/dice.ts';
import { problemOf } from '../simulation/behavior.ts';
import { BehaviorRunner } from '../simulation/behavior-runner.ts';
import { battle } from '../simulation/behaviors/battle.ts';
import { boids } from '../simulation/behaviors/boids.ts';
import { CellIndex } from '../simulation/cell-index.ts';
import { Plan } from '../simulation/plan.ts';
import { Players } from '../simulation/players.ts';
import { joined } from '../simulation/records.ts';
import { mastersOf, Terrain } from '../simulation/terrain.ts';
import { rebalance } from '../simulation/tree.ts';

const terrain = new Terrain({ side: 640, sight: 9.99, regions: 2 });
const leaf = (path, ms) => ({ region: 0, path, ms, actors: 0 });
const pathsOf = (leaves) => leaves.map(({ path }) => path);

test('a master splits the slow, merges the quick, and at its limit trades one for the other', () => {
  expect(pathsOf(rebalance(terrain, [leaf('', 4)], 1, 64))).toEqual(['00', '01', '10', '11']);
  expect(pathsOf(rebalance(terrain, [leaf('00', 0.1), leaf('01', 0.1), leaf('1', 0.1)], 1, 64))).toEqual(['']);
  expect(pathsOf(rebalance(terrain, [leaf('00', 1), leaf('01', 1), leaf('1', 9)], 1, 3))).toEqual(['0', '10', '11']);
  expect(pathsOf(rebalance(terrain, [leaf('00', 3), leaf('01', 3), leaf('1', 5)], 1, 3))).toEqual(['00', '01', '1']);
  expect(rebalance(terrain, [leaf('', 1e6)], 1, 1024)).toHaveLength(32 * 32);
});

test('a worker that comes takes regions, and no other changes its master', () => {
  const [before, after] = [
    ['a', 'b', 'c'],
    ['a', 'b', 'c', 'd'],
  ].map((workers) => mastersOf(256, workers));
  const changed = after.filter((master, region) => master !== before[region]);
  expect(new Set(changed)).toEqual(new Set(['d']));
  expect(changed.length).toSatisfy((count) => count > 32 && count < 96);
});

/** The workers' steps in one process, on trees that change at random. */
function play(behavior, { workers = 1, seed = 1, count = 600, steps = 70, players = [] } = {}) {
  const runner = new BehaviorRunner(behavior, { name: 'under test', count, seed, regions: 3 });
  const { terrain, records } = runner;
  const dice = new Dice(workers);
  const [plan, index] = [new Plan(terrain, workers), new CellIndex(terrain, records)];
  let held = [runner.spawn()];
  for (let step = 1; step <= steps; step++) {
    const trees = Array.from({ length: 9 }, (_, region) =>
      rebalance(terrain, [{ ...leaf('', dice.between(0, 9)), region }], 1, 7),
    );
    plan.deal(trees.flat());
    const messages = held.map((actors, own) =>
      plan.route(actors, records.stride, own).map((message) => message.slice()),
    );
    held = Array.from({ length: workers }, (_, own) => {
      index.fill(messages.map((each) => each[own]));
      const out = new Float64Array(index.numbers.length);
      let at = 0;
      for (const { box } of plan.leaves.filter(({ worker }) => worker === own))
        for (let row = box[1]; row < box[3]; row++)
          at = runner.stepRow(index, box, row, step, new Players(players, 9), out, at);
      return out.subarray(0, at);
    });
  }
  const all = joined(held);
  return {
    digest: records.digest(all),
    actors: Array.from({ length: all.length / records.stride }, (_, i) => records.read(all, i * records.stride)),
  };
}

test.each(Object.entries({ battle, boids }))(
  '%s depends on the seed and the players, and not on the workers',
  (_, behavior) => {
    const { digest, actors } = play(behavior);
    expect(actors).toHaveLength(600);
    expect([2, 7].map((workers) => play(behavior, { workers }).digest)).toEqual([digest, digest]);
    expect(play(behavior, { seed: 2 }).digest).not.toBe(digest);
    expect(play(behavior, { players: [{ id: 'ada', x: 0, y: 0 }] }).digest).not.toBe(digest);
  },
);

test('an actor is given exactly those in sight', () => {
  const counting = { ...boids, step: (me, near) => ({ ...me, vx: near.reduce((sum, { id }) => sum + id + 1, 0) }) };
  const { actors } = play(counting, { workers: 5, steps: 1 });
  const seenBy = (me) =>
    actors.filter((other) => other !== me && Math.hypot(other.x - me.x, other.y - me.y) <= boids.sight);
  expect(actors.map(({ vx }) => vx)).toEqual(actors.map((me) => seenBy(me).reduce((sum, { id }) => sum + id + 1, 0)));
});

test('platoons march together, and both armies have fallen', () => {
  const marching = play(battle, { steps: 15 }).actors.sort((a, b) => a.id - b.id);
  const leaderOf = ({ id }) => marching[id - (id % 9) + 4];
  expect(marching.filter((me) => Math.hypot(me.x - leaderOf(me).x, me.y - leaderOf(me).y) > 2)).toEqual([]);
  const fallen = play(battle, { steps: 300 }).actors.filter(({ health }) => health === 0);
  expect(new Set(fallen.map(({ id }) => Math.floor(id / 9) % 2)).size).toBe(2);
});

test.each([
  [() => undefined, 'it returned undefined, and no state'],
  [(me) => ({ ...me, vx: 0 / 0 }), 'it returned NaN as vx, which must be a finite number'],
  [(me) => ({ ...me, x: 'left' }), 'it returned a string as x'],
  [(me) => ({ ...me, y: '1' }), 'it returned a string as y'],
  [async (me) => me, 'it returned a promise'],
  [() => Promise.reject(new Error('unhandled')), 'it returned a promise'],
  [(me, [other]) => (other ? Object.assign(other, { x: 0 }) : me), 'read only'],
])('nonsense %# names the behavior, the actor and the step', (step, message) => {
  expect(() => play({ ...boids, step })).toThrow(
    new RegExp(
      `^the behavior under test failed in step\\(\\) for actor \\d+ at step 1: .*${message.replace(/[()]/g, '.')}`,
    ),
  );
});

test('a module that is no behavior is told what it lacks', () => {
  const modules = [
    undefined,
    { ...boids, step: 1 },
    { ...boids, sight: 0 },
    { ...boids, fields: ['x'] },
    { ...boids, fields: ['a;b'] },
  ];
  expect(modules.map((module) => problemOf(module).split(' ')[0])).toEqual([
    'its',
    'step',
    'sight',
    'fields',
    'fields',
  ]);
});
