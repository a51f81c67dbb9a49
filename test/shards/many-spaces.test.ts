import { hashOfName } from '@kiwano/geometry';
import { encode } from '@kiwano/rpc/messages';
import { expect, test } from 'vitest';
import { MESSAGING } from '../../packages/features/src/messaging/index.ts';
import { MessagingNews } from '../../packages/features/src/messaging/messages.pb.ts';
import { Lockstep } from '../support/lockstep.ts';

const named = (name) => ({ name, revision: 0 });

/** Active shards, each with somebody in a space that it keeps. `shardAt` counts ranges on from a space's keeper. */
function fleetOf(shards, options = {}, idle = 0) {
  const lockstep = new Lockstep({ shards: shards + idle, ...options });
  const inOrder = Array.from({ length: shards }, (_, index) => String(index)).sort();
  const rangeOf = (name) => Math.floor((hashOfName(name) / 2 ** 32) * shards);
  const shardAt = (name, offset = 0) => Number(inOrder[(rangeOf(name) + offset + shards) % shards]);
  const join = (name, host) =>
    lockstep.insert({ id: `p${lockstep.avatars.length}`, x: lockstep.avatars.length, y: 0, space: named(name) }, host);
  let last = 0;
  /** A new space's name, in the range of a shard or that many ranges before it. */
  const nameFor = (shard, offset = 0) => {
    while (shardAt(`room${++last}`, offset) !== shard);
    return `room${last}`;
  };
  for (let shard = 0; shard < shards; shard++) join(nameFor(shard), shard);
  return { lockstep, shardAt, join, nameFor, rangeOf, inOrder };
}

test('while spaces open and close, a shard of 36 sends no more messages or names than a shard of 12', () => {
  const [small, large] = [12, 36].map((shards) => {
    const sent = { messages: 0, names: 0 };
    const onPacket = ({ spaces }) => {
      sent.messages++;
      sent.names += spaces ? spaces.added.length + spaces.removed.length : 0;
    };
    const { lockstep, join, nameFor } = fleetOf(shards, { onPacket });
    // These live beside their keepers, as after a change of the ranges.
    for (let index = 0; index < 20 * shards; index++) join(nameFor(index % shards, 1), index % shards);
    lockstep.tick(5);
    Object.assign(sent, { messages: 0, names: 0 });
    for (let tick = 0; tick < 20; tick++) {
      for (let shard = 0; shard < shards; shard++) {
        lockstep.leave(shards * (tick + 1) + shard);
        for (let opened = 0; opened < 2; opened++) join(nameFor(shard), shard);
      }
      lockstep.tick();
    }
    return { messages: sent.messages / shards, names: sent.names / shards };
  });
  expect([small.names, large.names]).toEqual([20, 20]);
  expect(large.messages).toBeLessThanOrEqual(1.1 * small.messages);
});

test('a join and a travel reach a space far from its keeper, and a new space begins on its keeper', () => {
  const { lockstep, shardAt, join, nameFor } = fleetOf(9);
  const [far, fresh] = [nameFor(4, 3), nameFor(7)];
  join(far, 4);
  for (let traveler = 0; traveler < 2; traveler++) join(lockstep.avatars[5].space.name, 5);
  lockstep.tick(5);
  join(far, shardAt(far));
  lockstep.travel(10, named(far), 0, 5);
  lockstep.travel(11, named(fresh), 0, 0);
  lockstep.tick(2);
  expect(lockstep.neighborsOf(9).sort()).toEqual(['p10', 'p12']);
  expect([10, 11, 12].map((index) => lockstep.avatars[index].host)).toEqual([4, 7, 4]);
});

test('the hosts of a space find each other through its keeper, and again when the keeper is lost', () => {
  const { lockstep, shardAt, join, nameFor } = fleetOf(9, { pinned: true });
  const name = nameFor(0);
  lockstep.tick(5);
  for (const offset of [2, 4]) join(name, shardAt(name, offset));
  lockstep.tick(10);
  expect(lockstep.neighborsOf(9)).toEqual(['p10']);
  join(name, shardAt(name, 6));
  lockstep.crash(0);
  for (let tick = 0; tick < 10; tick++) {
    lockstep.tick();
    expect(lockstep.neighborsOf(9)).toContain('p10');
  }
  expect(lockstep.neighborsOf(11).sort()).toEqual(['p10', 'p9']);
});

test('a space that begins on two shards at once, far from its keeper, is gathered', () => {
  const { lockstep, shardAt, join, nameFor } = fleetOf(9);
  const name = nameFor(0);
  for (const offset of [3, 6]) join(name, shardAt(name, offset));
  expect(lockstep.shards.map((shard) => shard.summary().spaces.hosted).filter((count) => count === 2)).toHaveLength(2);
  lockstep.tick(25);
  expect(lockstep.avatars[9].host).toBe(lockstep.avatars[10].host);
});

test('spaces that lie far from their keepers return, and the fleet then rests with even loads', () => {
  const { lockstep, join, nameFor, rangeOf, inOrder } = fleetOf(8);
  for (let index = 0; index < 8 * 200; index++) join(nameFor(index % 8, index < 8 * 10 ? 4 : 0), index % 8);
  const strays = () =>
    lockstep.avatars.filter(({ space, host }) => Math.abs(rangeOf(space.name) - inOrder.indexOf(`${host}`)) > 1).length;
  lockstep.tick();
  expect(strays()).toBe(80);
  lockstep.tick(60);
  expect(strays()).toBe(0);
  expect(lockstep.transfers()).toBe(80);
  expect(new Set(lockstep.loads())).toEqual(new Set([201]));
});

test('a split and a drain hand over runs of adjacent hashes', () => {
  const { lockstep, join, nameFor } = fleetOf(3, {}, 1);
  const rooms = Array.from({ length: 59 }, () => nameFor(1));
  for (const name of rooms) join(name, 1);
  const runs = () =>
    lockstep.avatars
      .slice(3)
      .sort((a, b) => hashOfName(a.space.name) - hashOfName(b.space.name))
      .map(({ host }) => host)
      .filter((host, index, hosts) => host !== hosts[index - 1]);
  lockstep.tick(2);
  expect(lockstep.shards[1].split('3')).toBe(true);
  lockstep.tick(2);
  expect(runs()).toEqual([1, 3]);
  lockstep.shards[1].drain(lockstep.nowMs);
  lockstep.tick(2);
  expect(runs()).toEqual([0, 2, 3]);
});

test.each([6, 18])('among %i shards, a question about a place in another space goes to two', (shards) => {
  const heard = [];
  const onMessage = ({ body }, _from, to) =>
    body.$case === 'feature' && heard.push({ to, ...MessagingNews.decode(body.value.payload).body });
  const { lockstep, shardAt, join, nameFor } = fleetOf(shards, { features: [MESSAGING], onMessage });
  const name = nameFor(0);
  const [host, asker] = [shardAt(name, 1), shardAt(name, 3)];
  join(name, host);
  lockstep.tick(20);
  const value = { ticket: 1, x: 0, y: 0, radius: 100, space: name };
  const payload = encode(MessagingNews, { body: { $case: 'question', value } });
  const message = { body: { $case: 'feature', value: { feature: MESSAGING.name, payload } } };
  lockstep.shards[asker].fromProxy('proxy', message, lockstep.nowMs);
  lockstep.tick(2);
  expect(heard.map(({ to }) => to)).toEqual([0, host, 0, asker]);
  expect(heard.at(-1).value.receivers).toEqual([{ proxy: 'proxy', sessions: [shards] }]);
});
