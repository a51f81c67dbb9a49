import { hashOfName } from '@kiwano/geometry';
import { ServerDecoder } from '@kiwano/protocol';
import { expect, test, vi } from 'vitest';
import { Verdict } from '../messages.pb.ts';
import { ObjectViews } from '../proxy/object-views.ts';
import { HANDOVER_DELAY_MS } from '../regions.ts';
import { Coordinator } from '../shard/coordinator.ts';
import { EXCHANGE_LIMITS, TERM_MS } from '../store/exchange.ts';
import { MemoryLedger } from '../store/memory-ledger.ts';
import { CLUSTER_PARTITIONS, partitionOf } from '../store/partition.ts';

const SETTINGS = { objectRange: 100, maxObjectsInView: 500 };

/** Shards with the given barycenters on the x axis, in units, or with none, and a proxy with one avatar at the origin, or a gateway's avatars. */
function world(centers, carried?, partitions = 1) {
  const queue = [];
  const state = { nowMs: 1e6, storeUp: true, held: undefined, committers: [], sent: 0, loads: 0, view: new Map() };
  state.ledger = new MemoryLedger();
  const otherLedgers = Array.from({ length: partitions - 1 }, () => new MemoryLedger());
  state.ledgerAt = (partition) => otherLedgers[partition - 1] ?? state.ledger;
  state.polls = state.betweenShards = 0;
  const decoder = new ServerDecoder();
  const show = (record) => {
    const [{ objects, space }] = decoder.decode(record);
    const named = (id) => (space ? `${id} in ${space}` : id);
    for (const id of objects.gone ?? []) state.view.delete(named(id));
    for (const object of objects.set ?? []) state.view.set(named(object.id), object);
  };
  const screen = { resets: 1, behind: false, shared: !!carried, closed: false, show };
  const eye = { x: 0, y: 0 };
  const shards = new Map();
  const post = (deliver) => queue.push(deliver) && state.sent++;
  const links = new Set();
  const link = (id) => {
    if (!links.has(id)) shards.get(id).proxyUp('proxy');
    links.add(id);
  };
  const unlink = (id) => {
    if (links.delete(id)) proxy.shardDown(id);
    shards.get(id)?.proxyDown('proxy', state.nowMs);
  };
  const uplink = {
    version: 0,
    usable: () => Array.from(shards.keys(), (id) => ({ id })),
    isLinked: (id) => links.has(id),
    home: () => [...shards.keys()][0],
    send(to, request) {
      link(to);
      post(() => shards.get(to)?.fromProxy('proxy', request, state.nowMs));
    },
  };
  const proxy = new ObjectViews(SETTINGS, { connected: () => carried ?? [eye], channelOf: () => screen }, uplink);
  for (const id of Object.keys(centers)) {
    const exchange = (request) => {
      const reply = state.storeUp ? state.ledgerAt(request.partition).exchange(request, state.nowMs) : undefined;
      state.polls += Number(request.since !== undefined);
      state.committers.push(...(reply?.changes.map(() => id) ?? []));
      state.loads += reply?.tiles.length ?? 0;
      shards.get(id)?.fromStore(reply, state.nowMs, request.partition);
    };
    const shard = new Coordinator(
      id,
      SETTINGS,
      {
        toPeer: (to, news) => ++state.betweenShards && post(() => shards.get(to)?.fromPeer(id, news, state.nowMs)),
        toProxy: (_, news) => post(() => links.has(id) && proxy.fromShard(id, news, state.nowMs)),
        toStore: (request) =>
          (request.writes.length > 0 && state.held ? state.held : queue).push(() => exchange(request)),
        due: () => queue.push(() => shards.get(id)?.flush(state.nowMs)),
        zone: () => ({
          status: 'active',
          barycenter: centers[id] === null ? undefined : { x: 100 * centers[id], y: 0 },
        }),
      },
      partitions,
    );
    shards.set(id, shard);
    for (const peer of Object.keys(centers)) if (peer !== id) shard.peerUp(peer, 0);
  }
  const run = (forMs) => {
    for (let step = 0; step < forMs / 50; step++) {
      state.nowMs += 50;
      link(uplink.home());
      if (state.nowMs % 2000 === 0)
        for (const id of links) if (id !== uplink.home() && !proxy.needsShard(id)) unlink(id);
      for (const shard of shards.values()) shard.tend(state.nowMs);
      proxy.flush(state.nowMs, state.nowMs);
      while (queue.length > 0) queue.shift()();
    }
  };
  let writes = 0;
  const put = (id, x, space?) => {
    const content = { x: 100 * x, y: 0, state: new Uint8Array(0), spot: proxy.tiling.spotOf(100 * x, 0, space) };
    let outcome;
    const { version = 0 } = state.ledgerAt(partitionOf({ id, space }, partitions)).get(id, space) ?? {};
    const write = { key: `${++writes}`, id, space, version, content };
    proxy.write(write, (answer) => (outcome = answer), state.nowMs);
    while (!outcome) run(50);
    return outcome.verdict;
  };
  const crash = (id) => {
    shards.delete(id);
    uplink.version++;
    unlink(id);
    for (const shard of shards.values()) shard.peerDown(id);
  };
  run(1000);
  return Object.assign(state, { shards, links, proxy, eye, run, put, crash });
}

test('a world without objects sends nothing between its roles', () => {
  const quiet = world({ a: -20, b: 20 });
  quiet.run(5000);
  expect([quiet.sent, quiet.loads]).toEqual([0, 0]);
});

test('a world without objects polls no more for having partitions, and still finds an object in any', () => {
  const [whole, split] = [1, CLUSTER_PARTITIONS].map((partitions) => world({ a: 0 }, undefined, partitions));
  for (const fleet of [whole, split]) {
    fleet.polls = 0;
    fleet.run(8000);
  }
  expect(split.polls).toBeLessThanOrEqual(whole.polls + 1);
  const ledger = split.ledgerAt(partitionOf({ id: 'door' }, CLUSTER_PARTITIONS));
  const request = { shard: 'lost', term: 0, depth: split.proxy.tiling.depth, writes: [], tiles: [] };
  const writes = [{ key: 'k', id: 'door', version: 0, content: { x: 0, y: 0, spot: split.proxy.tiling.spotOf(0, 0) } }];
  ledger.exchange({ ...request, term: ledger.exchange(request, split.nowMs).term, writes }, split.nowMs);
  split.run(5000);
  expect([...split.view.keys()]).toEqual(['door']);
});

test('a tile whose objects lie in all partitions is seen whole, and outlasts its server without the store', () => {
  const fleet = world({ a: -20, b: 20, c: 70 }, undefined, CLUSTER_PARTITIONS);
  for (const x of [5, -5]) {
    for (let index = 0; index < 30; index++) {
      fleet.put(`${index}`, x);
      expect(fleet.view.get(`${index}`)).toMatchObject({ x });
    }
  }
  const seen = new Map(fleet.view);
  fleet.storeUp = false;
  fleet.crash('a');
  for (const x of [12_000, 0]) {
    fleet.eye.x = x;
    fleet.run(1000);
    expect(fleet.view).toEqual(x === 0 ? seen : new Map());
  }
});

/** Shards a thousand units apart. */
const inRow = (count) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`s${index}`, 1000 * index]));

test("a proxy is linked to its home, and to its tiles' servers and heirs, which it learns of from its home", () => {
  const centers = inRow(30);
  const fleet = world(centers);
  const linked = () => {
    fleet.run(9000);
    return [...fleet.links].sort();
  };
  fleet.eye.x = 100 * 20_300;
  expect(linked()).toEqual(['s0']);
  fleet.put('door', 20_300);
  expect([linked(), fleet.view.size]).toEqual([['s0', 's20', 's21'], 1]);
  centers.s29 = 20_300;
  expect(linked()).toEqual(['s0', 's20', 's29']);
  for (const id of ['s0', 's29']) fleet.crash(id);
  expect(linked()).toEqual(['s1', 's20', 's21']);
  fleet.put('door', 20_301);
  expect([fleet.committers.at(-1), fleet.view.get('door').x]).toEqual(['s20', 20_301]);
});

test('a proxy with a run of the small spaces is linked to few shards', () => {
  const rooms = inRooms(10_000).sort((a, b) => hashOfName(a.spaceName) - hashOfName(b.spaceName));
  const fleet = world(inRow(60), rooms.slice(5000, 5040));
  fleet.put('door', 0, rooms[5000].spaceName);
  fleet.run(5000);
  expect(fleet.view.size).toBe(1);
  expect(fleet.links.size).toBeLessThanOrEqual(10);
});

test('while all sites wander, a shard of a larger fleet sends no more', () => {
  const [small, large] = [70, 140].map((count) => {
    const centers = inRow(count);
    const fleet = world(centers);
    fleet.put('door', 0);
    const wander = (seconds) => {
      fleet.betweenShards = 0;
      for (let second = 0; second < seconds; second++) {
        for (const id of Object.keys(centers)) centers[id] += 300;
        fleet.run(1000);
      }
      return fleet.betweenShards / count;
    };
    wander(2);
    return wander(4);
  });
  expect(large).toBeLessThan(1.2 * small);
});

test('the shard whose cell holds an object commits its writes, also inside one tile', () => {
  const fleet = world({ a: 10, b: 30, c: 70 });
  fleet.put('first', 0);
  for (const x of [19, 21, 49, 51]) fleet.put(`at ${x}`, x);
  expect(fleet.committers.slice(1)).toEqual(['a', 'b', 'b', 'c']);
  expect(fleet.view.size).toBe(5);
});

test('an object that dithers on a border keeps its coordinator, and one that stays across it gets another', () => {
  const fleet = world({ a: -20, b: 20 });
  for (let turn = 0; turn < 40; turn++) fleet.put('ball', turn % 2 === 0 ? -1 : 1);
  expect(new Set(fleet.committers)).toEqual(new Set(['a']));
  fleet.put('ball', -1);
  const crossedMs = fleet.nowMs;
  while (fleet.committers.at(-1) === 'a') fleet.put('ball', 5);
  expect(fleet.nowMs - crossedMs).toBeGreaterThan(HANDOVER_DELAY_MS);
  expect(fleet.nowMs - crossedMs).toBeLessThan(2 * HANDOVER_DELAY_MS);
});

test('a cell follows its barycenter only if that stays away', () => {
  const centers = { a: -20, b: 20 };
  const fleet = world(centers);
  fleet.put('first', -50);
  for (const [index, forMs] of [0.5 * HANDOVER_DELAY_MS, 1.2 * HANDOVER_DELAY_MS].entries()) {
    centers.a = 10;
    fleet.run(forMs);
    fleet.put(`stone ${index}`, 5);
    centers.a = -20;
    fleet.run(100);
  }
  expect(fleet.committers.slice(1)).toEqual(['b', 'a']);
});

test('the neighbor of a lost shard has its tiles already', () => {
  const fleet = world({ a: 80, b: 200, c: 9000 });
  fleet.put('door', 5);
  fleet.run(500);
  fleet.put('chest', 6);
  fleet.storeUp = false;
  fleet.crash('a');
  fleet.run(10_000);
  const held = (id) => [...fleet.shards.get(id).tiles].reduce((sum, { size }) => sum + size, 0);
  expect([held('b'), held('c'), fleet.view.size]).toEqual([2, 0, 2]);
  expect(fleet.put('door', 7)).toBe(Verdict.unavailable);
});

test('a write that reaches the store after its coordinator has lost its term is shut out', () => {
  const fleet = world({ a: 0 });
  fleet.put('first', 0);
  fleet.held = [];
  expect(fleet.put('late', 1)).toBe(Verdict.unavailable);
  fleet.run(TERM_MS);
  expect(fleet.held).toHaveLength(1);
  fleet.held.pop()();
  fleet.run(1000);
  expect(fleet.ledger.get('late')).toBeUndefined();
});

test('only the tiles near an avatar are loaded, and they are let go of', () => {
  const fleet = world({ a: 0 });
  for (const x of [0, 5000, 10_000]) fleet.put(`at ${x}`, x);
  const held = () => [...fleet.shards.get('a').tiles].reduce((sum, { size }) => sum + size, 0);
  expect([held(), [...fleet.view.keys()]]).toEqual([1, ['at 0']]);
  fleet.eye.x = 500_000;
  fleet.run(11_000);
  expect([held(), [...fleet.view.keys()]]).toEqual([1, ['at 5000']]);
});

test.for([
  [0, 150],
  [150, 0],
])('a gateway is told of an object that passes from its avatar at %d to the one at %d', ([from, to]) => {
  const fleet = world({ a: 0 }, [
    { x: 0, y: 0 },
    { x: 15_000, y: 0 },
  ]);
  fleet.put('ball', from);
  fleet.run(500);
  fleet.put('ball', to);
  expect(fleet.view.get('ball')).toMatchObject({ x: to, version: fleet.ledger.get('ball').version });
});

test.for([
  ['within a tile', 5, 9],
  ['to another tile', 5, -5],
  ['to another tile, the other way', -5, 5],
])('views go back when the store loses a move %s', ([, from, to]) => {
  const fleet = world({ a: 0 });
  const backup = new MemoryLedger();
  const exchange = fleet.ledger.exchange.bind(fleet.ledger);
  const mirror = vi.spyOn(fleet.ledger, 'exchange').mockImplementation((request, unixMs) => {
    backup.exchange({ ...request, term: backup.exchange({ ...request, writes: [] }, unixMs).term }, unixMs);
    return exchange(request, unixMs);
  });
  fleet.put('ball', from);
  fleet.run(500);
  mirror.mockRestore();
  fleet.put('ball', to);
  expect(fleet.view.get('ball').x).toBe(to);
  fleet.run(50);
  backup.raiseFloor(fleet.nowMs);
  fleet.ledger = backup;
  fleet.run(2000);
  expect(fleet.view.get('ball')).toMatchObject({ x: from, version: backup.get('ball').version });
});

test('more objects than one poll removes expire together', () => {
  const fleet = world({ a: 0 });
  const content = { x: 0, y: 0, state: new Uint8Array(0), spot: fleet.proxy.tiling.spotOf(0, 0), ttlMs: 1000 };
  const count = 4 * EXCHANGE_LIMITS.expiries;
  for (let index = 0; index < count; index++)
    fleet.proxy.write({ key: `${index}`, id: `${index}`, version: 0, content }, () => {}, fleet.nowMs);
  fleet.run(500);
  expect(fleet.ledger.inTile('')).toHaveLength(count);
  fleet.run(1100);
  expect([fleet.ledger.inTile('').length, fleet.view.size]).toEqual([0, 0]);
});

const inRooms = (count) => Array.from({ length: count }, (_, index) => ({ x: 0, y: 0, spaceName: `room ${index}` }));

test('small spaces spread over shards that host nobody in default, and each has a standby', () => {
  const fleet = world({ a: null, b: null, c: null, d: 0 }, inRooms(200));
  for (let index = 0; index < 200; index++) fleet.put('door', 1, `room ${index}`);
  for (const id of 'abcd') expect(fleet.committers.filter((other) => other === id).length).toBeGreaterThan(30);
  fleet.run(500);
  expect(fleet.view.size).toBe(200);
  fleet.storeUp = false;
  fleet.crash('a');
  fleet.run(500);
  const served = [...fleet.shards.values()].flatMap(({ tiles }) =>
    [...tiles].filter(({ followers }) => followers.size),
  );
  expect(served.reduce((sum, { size }) => sum + size, 0)).toBe(200);
});

test('one large space has several coordinators, and default has one without any barycenter', () => {
  const fleet = world({ a: null, b: null, c: null });
  for (let index = 0; index < 30; index++) fleet.put(`${index}`, 1000 * index, 'land');
  expect(new Set(fleet.committers).size).toBe(3);
  expect([fleet.put('door', 1), [...fleet.view.keys()]]).toEqual([Verdict.written, ['door']]);
});

test('a space without objects costs a marker and no messages, until its first object', () => {
  const crowd = inRooms(2000);
  const fleet = world({ a: null, b: null }, crowd);
  fleet.put('door', 0, 'elsewhere');
  fleet.run(2000);
  const { sent, loads } = fleet;
  for (const eye of crowd) eye.x += 50_000;
  fleet.run(2000);
  expect([fleet.proxy.counts.tiles, fleet.sent, fleet.loads]).toEqual([2000, sent, loads]);
  fleet.put('door', 500, 'room 7');
  expect([...fleet.view.keys()]).toEqual(['door in room 7']);
  crowd.length = 0;
  fleet.run(11_000);
  expect([fleet.view.size, fleet.proxy.counts.tiles, ...fleet.shards.get('a').tiles]).toEqual([0, 0]);
});

test("the poll finds a space's first object if its coordinator died before announcing it", () => {
  const fleet = world({ a: null }, inRooms(1));
  fleet.put('door', 0);
  fleet.run(1000);
  const { tiling } = fleet.proxy;
  const request = { shard: 'lost', term: 0, depth: tiling.depth, writes: [], tiles: [] };
  const content = { x: 0, y: 0, spot: tiling.spotOf(0, 0, 'room 0') };
  const writes = [{ key: 'unannounced', id: 'door', space: 'room 0', version: 0, content }];
  fleet.ledger.exchange({ ...request, term: fleet.ledger.exchange(request, fleet.nowMs).term, writes }, fleet.nowMs);
  fleet.run(1500);
  expect([...fleet.view.keys()]).toEqual(['door in room 0']);
});
