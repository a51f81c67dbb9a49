import { expect, test } from 'vitest';
import { Recorder, Rig } from '../../../../../test/support/rig.ts';
import { CAMERAS } from '../index.ts';
import { CameraReport } from '../messages.pb.ts';

const AREA = { minX: 0, minY: 0, maxX: 100, maxY: 100 };

function watch(rig, area = AREA) {
  const client = new Recorder();
  const camera = rig.part.add(client, area);
  rig.run(300);
  return { client, camera };
}

const crowd = (rig, count) =>
  Array.from({ length: count }, (_, i) => rig.join(`p${i}`, i % 100, Math.floor(i / 100), { shard: 'ab'[i % 2] }));

test('shards hear and say nothing before the first camera, and nothing after the last', () => {
  const rig = new Rig(CAMERAS);
  rig.join('ada', 1, 1);
  rig.run(2000);
  expect([rig.requests, rig.reports]).toEqual([[], []]);
  rig.part.remove(watch(rig).camera);
  expect(rig.reports.splice(0)).not.toEqual([]);
  rig.run(2000);
  expect(rig.reports).toEqual([]);
});

test('a camera subscribes to a far zone only while somebody from there is near its area', () => {
  const rig = new Rig(CAMERAS, {}, ['a', 'b']);
  rig.join('ada', 1, 1);
  const bo = rig.join('bo', 5000, 0, { shard: 'b' });
  const { client, camera } = watch(rig);
  expect(rig.requests.filter(({ subscriptions }) => subscriptions.length > 0)).toMatchObject([{ shard: 'a' }]);
  rig.sessions.move(bo, { x: 100, y: 100 });
  rig.run(200);
  expect([client.view, camera.shards]).toEqual([new Set(['ada', 'bo']), 2]);
  rig.sessions.move(bo, { x: 100.01, y: 100 });
  rig.run(100);
  expect([client.view, camera.shards]).toEqual([new Set(['ada']), 1]);
});

test('those of a crashed shard stay while they find another, and leave if there is none', () => {
  const rig = new Rig(CAMERAS, {}, ['a', 'b']);
  rig.join('ada', 1, 1);
  const { client } = watch(rig);
  rig.crash('a');
  rig.run(5000);
  expect(client.messages).toMatchObject([{ reset: true, enter: [{ id: 'ada' }] }]);
  rig.crash('b');
  rig.run(3200);
  expect(client.view.size).toBe(1);
  rig.run(200);
  expect(client.view.size).toBe(0);
});

test('the position grid decides both what a camera is told and who is in its area', () => {
  const rig = new Rig(CAMERAS, { positionGrid: 10 });
  const ada = rig.join('ada', 104, 13);
  rig.join('bo', 106, 0);
  const { client } = watch(rig, { ...AREA, maxX: 101 });
  rig.sessions.move(ada, { x: 96, y: 7 });
  rig.run(300);
  expect(client.messages).toMatchObject([{ enter: [{ id: 'ada', x: 100, y: 10 }] }]);
});

test('a sample is fair, the same on each camera, and spares performers', () => {
  const rig = new Rig(CAMERAS, { maxWatched: 200 }, ['a', 'b']);
  crowd(rig, 3000);
  rig.join('star', 9000, 9000, { featured: true });
  const [one, two] = [watch(rig).client, watch(rig).client];
  const [{ share, total }, ...others] = one.all('sample');
  expect([total, others]).toEqual([3000, []]);
  expect(one.view.size).toBeLessThanOrEqual(201);
  expect(one.view.size).toBeGreaterThan(150);
  expect(Math.abs(one.view.size / (share * total) - 1)).toBeLessThan(0.25);
  expect(one.view).toContain('star');
  expect(two.view).toEqual(one.view);
  const streamed = rig.reports.flatMap(({ payload }) =>
    CameraReport.decode(payload).updates.map(({ update }) => update.length),
  );
  expect(Math.max(...streamed)).toBeLessThan(200 * 15);
});

test('a crowd that hovers at the limit changes the sample once, and once more when it has stayed below', () => {
  const rig = new Rig(CAMERAS, { maxWatched: 50 }, ['a', 'b']);
  const [walker] = crowd(rig, 51);
  const { client } = watch(rig);
  for (let step = 0; step < 11; step++) {
    rig.sessions.move(walker, { x: step % 2 ? 0 : -5, y: 0 });
    rig.run(1000);
  }
  expect(client.all('sample')).toHaveLength(1);
  rig.run(4500);
  expect(client.all('sample').slice(1)).toEqual([{ type: 'sample', share: 1, total: 50 }]);
  expect(client.view.size).toBe(50);
});

test('a slow reader gets nothing, then one update with all that changed, and is closed if it stays behind', () => {
  const rig = new Rig(CAMERAS);
  const [ada, bo] = [rig.join('ada', 1, 1), rig.join('bo', 2, 2)];
  const { client } = watch(rig);
  client.queuedBytes = 2e6;
  rig.sessions.leave(bo);
  for (let x = 2; x <= 40; x++) {
    rig.sessions.move(ada, { x, y: 1 });
    rig.run(100);
  }
  client.queuedBytes = 0;
  rig.run(500);
  expect(client.messages.slice(1)).toMatchObject([{ leave: ['bo'], move: [{ id: 'ada', x: 40 }] }]);
  client.queuedBytes = 2e6;
  rig.run(4900);
  expect(client.closeCode).toBeUndefined();
  rig.run(300);
  expect(client.closeCode).toBe(4008);
});
