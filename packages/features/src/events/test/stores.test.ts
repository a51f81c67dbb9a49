import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { keyIn } from '@kiwano/registry';
import { lacksPrivateRedis, PrivateCluster, PrivateRedis } from '@kiwano/registry/testing';
import fc from 'fast-check';
import { Redis } from 'ioredis';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { SILENT_LOG } from '../../../../../test/support/virtual-time.ts';
import { CLUSTER_STREAMS, PAGE_BYTES, SWEEP_BATCH } from '../store/event-store.ts';
import { MemoryEventStore } from '../store/memory-event-store.ts';
import { RedisEventStore } from '../store/redis-event-store.ts';
import { stories } from './support.ts';

const skip = lacksPrivateRedis();
const redis = skip ? undefined : await (await PrivateRedis.create()).start();
const raw = redis && new Redis(redis.url);
afterAll(() => {
  raw?.disconnect();
  return redis?.stop();
});

/** Time passes in steps that end well away from every deadline. */
const STEP_MS = 2500;
const SILENCE_MS = 9500;

function inMemory() {
  let nowMs = 1e6;
  return driven(new MemoryEventStore({ unixMs: () => nowMs }), () => (nowMs += STEP_MS));
}

async function inRedis() {
  const world = randomUUID();
  const store = new RedisEventStore({ url: redis.url, world, log: SILENT_LOG });
  onTestFinished(() => store.close());
  await vi.waitFor(() => store.head(), { timeout: 20_000, interval: 2 });
  // Redis's clock cannot be set, so what it has noted is made older.
  return driven(store, async () => {
    const holders = keyIn(world, 'visit-holders');
    for (const holder of await raw.zrange(holders, 0, -1)) await raw.zincrby(holders, -STEP_MS, holder);
    for (const writer of await raw.keys(`${keyIn(world, 'visit-writer')}:*`))
      await raw.hincrby(writer, 'steadySince', -STEP_MS);
    await sleep(2);
  });
}

function driven(store, step) {
  const next = {};
  const write = (proxy, changes = [], { first = next[proxy] ?? 1, retentionBytes = 1e9 } = {}) => {
    next[proxy] = first + changes.length;
    return store.write({ proxy, first, changes, silenceMs: SILENCE_MS, retentionBytes });
  };
  return {
    store,
    write,
    next,
    /** Time passes, and these proxies go on writing. */
    async pass(steps, ...living) {
      for (let i = 0; i < steps; i++) {
        await step();
        for (const proxy of living) await write(proxy);
      }
    },
    events: async () => (await store.read(undefined, 1000)).events.map((text) => JSON.parse(text)),
  };
}

const change = (kind, connection, more = {}) => ({
  kind,
  id: '"a"',
  visit: 'v1',
  connection,
  time: 1_800_000_000_123,
  place: `"space":"default","x":${connection},"y":0`,
  ...(kind === 'leave' && { reason: 'left' }),
  ...(kind === 'event' && { type: 'custom', details: '"name":"n"' }),
  ...more,
});
const joins = (count) => Array.from({ length: count }, (_, i) => change('join', 1, { id: `"${i}"`, visit: `v${i}` }));

describe.each([['memory', inMemory], ...(skip ? [] : [['Redis', inRedis]])])('in %s', (_name, open) => {
  test('a batch that is repeated, and has grown, takes effect once', async () => {
    const { write, events } = await open();
    const changes = [change('join', 1), change('event', 1), change('leave', 1)];
    await write('p', changes.slice(0, 2));
    expect(await write('p', changes, { first: 1 })).toMatchObject({ written: 1, ended: [], waiting: [] });
    await write('p', changes, { first: 1 });
    expect(stories(await events())).toEqual({ a: ['join', 'n', 'left'] });
  });

  test('odd ids and connections of 16 digits stay exact', async () => {
    const { write, pass, events } = await open();
    const id = 'a "b"\\/\0 🥝';
    const at = (kind, last) => change(kind, 1_800_000_000_000_000 + last, { id: JSON.stringify(id) });
    await write('p', [at('join', 1), at('resume', 2), at('leave', 1)]);
    await pass(5, 'q');
    expect(await events()).toMatchObject([
      { id, type: 'join', time: 1_800_000_000_123 },
      { id, reason: 'lost', x: 1_800_000_000_000_002 },
    ]);
  });

  test('only the newest connection ends a visit, and nobody opens it again', async () => {
    const { write, events } = await open();
    await write('p', [change('join', 1)]);
    await write('q', [change('resume', 2)]);
    await write('p', [change('leave', 1, { reason: 'lost' })]);
    await write('q', [change('leave', 2)]);
    expect(await write('p', [change('save', 1), change('resume', 3)])).toMatchObject({ ended: [0, 1] });
    expect(stories(await events())).toEqual({ a: ['join', 'left'] });
  });

  test.each([
    [0, 'replaced'],
    [2, 'lost'],
  ])('a join ends an older visit first: after %i steps of silence as %s', async (steps, reason) => {
    const { write, pass, events } = await open();
    await write('p', [change('join', 1)]);
    await pass(steps);
    await write('q', [change('join', 3, { visit: 'v3' })]);
    expect(await write('p', [change('leave', 1), change('join', 2, { visit: 'v2' })])).toMatchObject({ ended: [0, 1] });
    expect(stories(await events())).toEqual({ a: ['join', reason, 'join'] });
  });

  test('a proxy sweeps in batches, and only after it has been in touch for long enough itself', async () => {
    const { write, pass, events } = await open();
    const { holder } = await write('dead', joins(SWEEP_BATCH + 5));
    await pass(2, 'p');
    await pass(2);
    await pass(4, 'p');
    expect(await events()).toHaveLength(SWEEP_BATCH + 5);
    await pass(1);
    expect(await write('p')).toMatchObject({ written: SWEEP_BATCH, sweeping: true });
    expect(await write('p')).toMatchObject({ written: 5, sweeping: false });
    expect((await write('dead')).holder).not.toBe(holder);
  });

  test('a visit whose leave a failover has lost is swept, although its proxy lives', async () => {
    const { write, pass, events } = await open();
    const [gone, staying] = joins(2);
    await write('p', [gone, staying]);
    await write('p', [{ ...staying, kind: 'save' }], { first: 4 });
    await pass(5, 'p');
    expect(stories(await events())).toEqual({ 0: ['join', 'lost'], 1: ['join'] });
  });

  test('a cursor holds for as long as its event is kept', async () => {
    const { store, write } = await open();
    const { next: start } = await store.read(undefined, 10);
    expect(await store.read(start, 10)).toEqual({ events: [], next: start });
    const all = joins(40);
    await write('p', all.slice(0, 5), { retentionBytes: 1024 });
    const page = await store.read(start, 3);
    expect(page.events).toHaveLength(3);
    expect(await store.read(page.next, 10)).toMatchObject({ events: { length: 2 }, next: await store.head() });
    await write('p', all.slice(5), { retentionBytes: 1024 });
    for (const after of [start, page.next, '9999999-1']) expect(await store.read(after, 10)).toBeUndefined();
    const { events } = await store.read(undefined, 100);
    expect(events.slice(1).join('').length).toBeLessThanOrEqual(1024);
    expect(events.join('').length).toBeGreaterThan(1024);
  });

  test('a page of large events is short', async () => {
    const { store, write } = await open();
    const large = change('event', 1, { details: `"data":"${'x'.repeat(PAGE_BYTES / 2)}"` });
    await write('p', [change('join', 1), large, large]);
    const { events, next } = await store.read(undefined, 10);
    expect(events).toHaveLength(2);
    expect((await store.read(next, 10)).events).toHaveLength(1);
  });
});

test.skipIf(skip)('a full Redis still takes leaves, and keeps to the retention', async () => {
  const { write, events } = await inRedis();
  await write('p', [change('join', 1)]);
  await raw.config('SET', 'maxmemory', 1);
  onTestFinished(() => raw.config('SET', 'maxmemory', 0));
  await write('p', [change('leave', 1)], { retentionBytes: 1 });
  expect(await events()).toMatchObject([{ type: 'leave' }]);
});

test.skipIf(skip)('both stores give the same receipts and events', async () => {
  const anyChange = fc
    .tuple(
      fc.constantFrom('join', 'join', 'resume', 'save', 'event', 'leave', 'release'),
      fc.nat(4),
      fc.nat(9),
      fc.boolean(),
    )
    .map(([kind, connection, visit, patient]) =>
      change(kind, connection, { id: `"${visit % 2}"`, visit: `v${visit}`, ...(kind === 'join' && { patient }) }),
    );
  const turn = fc.record({
    proxy: fc.constantFrom('p', 'q'),
    changes: fc.array(anyChange, { maxLength: 3 }),
    shift: fc.constantFrom(0, 0, 0, 0, 0, 0, -1, 1),
    steps: fc.constantFrom(0, 0, 0, 1, 1, 2),
  });
  async function play({ write, pass, next, events }, turns) {
    const holders = {};
    const receipts = [];
    for (const { proxy, changes, shift, steps } of turns) {
      const { holder, ...receipt } = await write(proxy, changes, { first: Math.max(1, (next[proxy] ?? 1) + shift) });
      receipts.push({ ...receipt, sameHolder: holders[proxy] === holder });
      holders[proxy] = holder;
      await pass(steps, 'sweeper');
    }
    const byId = (await events()).map(({ time, ...event }) => event).sort((a, b) => a.id - b.id);
    return { receipts, byId };
  }
  await fc.assert(
    fc.asyncProperty(fc.array(turn, { minLength: 10, maxLength: 20 }), async (turns) => {
      expect(await play(await inRedis(), turns)).toEqual(await play(inMemory(), turns));
    }),
    { seed: 17, numRuns: 40 },
  );
});

test.skipIf(skip)(
  "a cluster's streams read as one, and its cursor holds until any of them drops an event",
  async () => {
    const cluster = await PrivateCluster.start();
    onTestFinished(() => cluster.stop());
    const store = new RedisEventStore({ ...cluster.access, world: '{}', log: SILENT_LOG });
    onTestFinished(() => store.close());
    await vi.waitFor(() => store.head(), { timeout: 20_000 });
    const write = (stream, first, changes, retentionBytes = 1e9) =>
      store.write({ proxy: 'p', stream, first, changes, silenceMs: 600_000, retentionBytes });
    const of = (stream, kind, more) => change(kind, 1, { id: `"${stream}"`, visit: `v${stream}`, ...more });
    // One stream stays empty, and one event is larger than a stream's share of a page.
    const used = Array.from({ length: CLUSTER_STREAMS - 1 }, (_, stream) => stream);
    const large = { details: `"name":"n","data":"${'x'.repeat(PAGE_BYTES / 2)}"` };
    for (const stream of used) await write(stream, 1, [of(stream, 'join'), of(stream, 'event', stream ? {} : large)]);
    await sleep(2);
    for (const stream of used) await write(stream, 3, [of(stream, 'leave')]);

    const events = [];
    const cursors = [];
    for (let page = await store.read(undefined, 4); page.events.length > 0; page = await store.read(page.next, 4)) {
      expect(page.events.length).toBeLessThanOrEqual(4);
      events.push(...page.events.map((text) => JSON.parse(text)));
      cursors.push(page.next);
    }
    expect(stories(events)).toEqual(Object.fromEntries(used.map((stream) => [stream, ['join', 'n', 'left']])));
    expect(events.findIndex(({ type }) => type === 'leave')).toBe(2 * used.length);
    expect(await store.head()).toBe(cursors.at(-1));

    await write(14, 4, [of(14, 'join', { visit: 'later' })], 200 * CLUSTER_STREAMS);
    expect((await store.read(cursors.at(-1), 4)).events).toHaveLength(1);
    for (const after of [cursors[0], '0-1']) expect(await store.read(after, 4)).toBeUndefined();
  },
);
