import { encodeJson, toSteps } from '@kiwano/protocol';
import { expect, test } from 'vitest';
import { crowdOf, inStrips } from './staging.ts';
import { watchers } from './watchers.ts';

const COUNT = 180;
const TICKS = 30;

test.each([[undefined], [[10, 1]]])('transfers leave no sender behind its message (rates: %s)', (hopHz) => {
  const crowd = crowdOf('uniform', COUNT);
  const startOf = new Map(crowd.map(({ id, x }) => [id, x]));
  const views = watchers();
  const reported = new Map();
  let held = [];
  const onBatch = (batch, host) => {
    views.onBatch(batch);
    for (const { shard, number } of batch.fences) reported.set(`${host} ${shard}`, number);
    for (const mail of batch.mail) held.push(...mail.sessions.map((session) => ({ mail, session })));
  };
  const lockstep = inStrips(crowd, [90, 20, 20, 20, 15, 15], { settings: { hopHz }, onBatch });
  lockstep.tick(5);

  const [behind, waits] = [[], []];
  for (let tick = 1; tick <= TICKS + 4; tick++) {
    if (tick === TICKS / 2) lockstep.shards[2].drain(lockstep.nowMs);
    for (const [index, { x }] of tick <= TICKS ? crowd.entries() : []) {
      lockstep.move(index, x + tick, crowd[index].y);
      lockstep.setState(index, encodeJson(tick));
      lockstep.send(index, tick);
    }
    const hosts = lockstep.avatars.map(({ host }) => host);
    lockstep.tick();
    // As a proxy decides it.
    held = held.filter(({ mail: { from, data, fence, fencedShards }, session }) => {
      const { host } = lockstep.avatars[session];
      const owed = fencedShards.includes(`${host}`) && (reported.get(`${host} ${fence.shard}`) ?? 0) < fence.number;
      if (owed || host !== hosts[session]) return true;
      const sentAt = Number(Buffer.from(data));
      const seen = views.clients.get(session).view.get(from);
      if (seen && (seen.state < sentAt || toSteps(seen.x) < startOf.get(from) + sentAt))
        behind.push(`${from} to ${session} in tick ${sentAt}`);
      waits.push(tick - sentAt);
      return false;
    });
  }
  expect(lockstep.transfers()).toBeGreaterThan(50);
  expect(waits.length).toBeGreaterThan(10 * COUNT * TICKS);
  expect([behind.slice(0, 10), held.length]).toEqual([[], 0]);
  expect(waits.filter((ticks) => ticks > 3)).toEqual([]);
});
