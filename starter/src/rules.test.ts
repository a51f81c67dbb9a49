import assert from 'node:assert/strict';
import { type TestContext, test } from 'node:test';
import { connect } from 'kiwano/client';
import { startWorld } from 'kiwano/server';
import settings from '../settings.json' with { type: 'json' };
import { distance, type Game } from './game.ts';
import rules from './rules.ts';

/** A real world with two players, for one test. */
async function start(t: TestContext) {
  const world = await startWorld<Game>({ ...settings, rules });
  const join = async (name: string) => {
    const token = await world.token({ sub: name, name });
    return connect<unknown, unknown, typeof rules>(world.url, { x: 0, y: 0, token, reconnectTimeoutMs: 0 });
  };
  t.after(() => world.stop());
  const [ada, bo] = await Promise.all([join('Ada'), join('Bo')]);

  async function until(condition: () => unknown) {
    for (let ticks = 0; !condition(); ticks++) {
      assert.ok(ticks < 100, `this never came true: ${condition}`);
      await world.nextTick();
    }
  }
  await until(() => ada.neighbors.has('Bo') && bo.neighbors.has('Ada'));
  return { world, ada, bo, until };
}

test('a gem scores, and a neighbor sees the score', async (t) => {
  const { world, ada, bo, until } = await start(t);
  await world.api.patchAvatar({ id: 'Ada', private: { gem: ada.position } });
  ada.input({ x: 1, y: 0 });
  await until(() => bo.neighbors.get('Ada')?.trusted?.score);
});

test('a client cannot jump, or take a longer step', async (t) => {
  const { ada, bo, until } = await start(t);
  const seen = bo.neighbors.get('Ada');
  assert.ok(seen);
  const before = { ...seen };
  ada.move({ x: 9, y: 9 });
  ada.input({ x: 1000, y: 0 });
  await until(() => seen.x !== before.x);
  assert.ok(distance(seen, before) < 0.5);
});
