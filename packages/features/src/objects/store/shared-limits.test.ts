import { RegistryUnavailableError } from '@kiwano/registry/pure';
import { expect, test } from 'vitest';
import { Verdict } from '../messages.pb.ts';
import { coordinator } from '../test/coordinator.ts';
import { TERM_MS } from './exchange.ts';
import { memoryPartition } from './memory-object-store.ts';
import { CLUSTER_PARTITIONS, partitionOf } from './partition.ts';
import { PartitionedStore } from './partitioned-store.ts';

const writer = { id: 'ann', x: 0, y: 0, reach: 1e4, maxObjects: 1, maxWorldObjects: 100_000 };

/** Two stores on the same partitions. Each call of `watched` goes through `intercept`. */
function stores(intercept) {
  const clock = { now: 1e6, unixMs: () => clock.now };
  const partitions = Array.from({ length: CLUSTER_PARTITIONS }, () => memoryPartition(clock, 'plane'));
  const watch = (partition) =>
    new Proxy(partition, {
      get:
        (_, name) =>
        (...args) =>
          intercept(name, () => partition[name](...args)),
    });
  return { clock, plain: new PartitionedStore(partitions), watched: new PartitionedStore(partitions.map(watch)) };
}

test('stored objects stay in the partitions that they were given', () => {
  const objects = [
    { id: 'door' },
    { id: 'apple' },
    { id: '🍎' },
    { id: 'door', space: 'cave' },
    { id: '7', space: '"' },
  ];
  expect(objects.map((object) => partitionOf(object, CLUSTER_PARTITIONS))).toMatchInlineSnapshot(`
    [
      2,
      0,
      0,
      0,
      7,
    ]
  `);
});

test("only an avatar's new object is counted in all partitions, while the large limits are far", async () => {
  const calls = [];
  const { ask, put } = await coordinator(stores((name, call) => calls.push(name) && call()).watched);
  const callsOf = async (write) => {
    calls.length = 0;
    const { outcomes } = await ask({ writes: [write] });
    return { ...outcomes[0], calls: calls.length };
  };
  expect(await callsOf(put('a', 1))).toMatchObject({ verdict: Verdict.written, calls: 1 });
  const created = await callsOf(put('b', 1, { writer }));
  expect(created).toMatchObject({ verdict: Verdict.written, calls: CLUSTER_PARTITIONS + 4 });
  expect(await callsOf(put('b', -1, { writer, version: created.version }))).toMatchObject({ verdict: 0, calls: 1 });
});

function signal() {
  let give;
  const given = new Promise((resolve) => (give = resolve));
  return { give, given };
}

const STEPS = Array.from({ length: CLUSTER_PARTITIONS + 4 }, (_, index) => index);

test.for(
  STEPS.flatMap((step) => [
    [step, 'dies'],
    [step, 'freezes'],
  ]),
)('a coordinator that stops at call %d of a counted write, and %s, leaves the limit exact', async ([step, fate]) => {
  let left = Infinity;
  const [stopped, woken] = [signal(), signal()];
  const { clock, plain, watched } = stores(async (_, call) => {
    if (left-- > 0) return call();
    stopped.give();
    await woken.given;
    if (fate === 'dies') throw new RegistryUnavailableError('gone');
    return call();
  });
  const first = await coordinator(watched, 'plane', 'first');
  const write = first.put('door', 1, { writer });
  left = step;
  const late = first.ask({ writes: [write] }).catch(() => {});
  await stopped.given;

  clock.now += TERM_MS;
  const { ask, put } = await coordinator(plain, 'plane', 'second');
  const [rival] = (await ask({ writes: [put('apple', 1, { writer })] })).outcomes;
  woken.give();
  await late;
  const [again] = (await ask({ writes: [write] })).outcomes;
  expect([rival.verdict, again.verdict].sort()).toEqual([Verdict.written, Verdict.tooManyOwned]);
  const { version } = rival.verdict === Verdict.written ? rival : again;
  expect((await plain.inTile('', 9)).objects).toMatchObject([{ version }]);
});
