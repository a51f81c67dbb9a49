import { encodeJson, Field } from '@kiwano/protocol';
import { expect, test } from 'vitest';
import { Shard } from '../../packages/shard-core/src/shard.ts';
import { asBatch, bareSessions, tableSpy } from '../support/envelopes.ts';
import { DEFAULT_SETTINGS } from '../support/lockstep.ts';

/** Ada joins shard 0 through proxy 0, and resumes with a bare position on shard 1, which has never heard of her. */
function resumeFarAway(meanwhile) {
  let nowMs = 0;
  const inFlight = [];
  const tables = [];
  const proxies = [0, 1].map((index) =>
    bareSessions(`${index}`, DEFAULT_SETTINGS, {
      toShard: (to, batch) => inFlight.push(() => shards[to].fromProxy(`${index}`, asBatch(batch), nowMs)),
      route: (ticket) => inFlight.push(() => proxies[index].routed(ticket, [`${index}`])),
    }),
  );
  const shards = [0, 1].map(
    (index) =>
      new Shard(
        `${index}`,
        DEFAULT_SETTINGS,
        {
          toPeer: (to, packet) => inFlight.push(() => shards[to].fromPeer(`${index}`, packet, nowMs)),
          toProxy: (to, { body }) => inFlight.push(() => proxies[to].fromShard(`${index}`, body.value, nowMs)),
        },
        [tableSpy(tables)],
      ),
  );
  const tick = (count) => {
    for (let done = 0; done < count; done++) {
      nowMs += 100;
      for (const sessions of proxies) sessions.flush(nowMs);
      for (const shard of shards) shard.tick(nowMs, nowMs, { busy: 0, lateForMs: 0 });
      for (const deliver of inFlight.splice(0)) deliver();
    }
  };
  for (const [index, shard] of shards.entries()) {
    shard.peerUp(`${1 - index}`, 0);
    for (const [proxy, sessions] of proxies.entries()) {
      shard.proxyUp(`${proxy}`, 0);
      sessions.links.up(`${index}`);
    }
  }
  const admit = (proxy, admission) => {
    const outlet = { queuedBytes: 0, unixMs: 0, write() {}, close() {} };
    return proxies[proxy].add({ id: 'ada', connection: proxy + 1, outlet, ...admission });
  };
  tick(2);
  admit(0, { pose: { x: 0, y: 0, z: 3, heading: 4 }, state: encodeJson('hat') });
  tick(5);
  const keep = Field.z | Field.heading | Field.state;
  const session = admit(1, { pose: { x: 1e4, y: 0 }, state: new Uint8Array(0), supersedes: true, keep });
  tick(2);
  meanwhile(proxies[1], session);
  tick(8);
  expect(shards.map((shard) => shard.hostedIds())).toEqual([[], ['ada']]);
  return [session, tables[1].get('ada')].map(({ z, heading, state }) => ({
    z,
    heading,
    state: Buffer.from(state).toString(),
  }));
}

test('a resume keeps what it leaves out, on a shard that does not know the avatar', () => {
  expect(resumeFarAway(() => {})).toEqual(Array(2).fill({ z: 3, heading: 4, state: '"hat"' }));
});

test('what the client has set since is not undone', () => {
  const copies = resumeFarAway((sessions, session) => {
    sessions.move(session, { x: 1e4, y: 0, z: 7 });
    sessions.setState(session, encodeJson('cap'));
  });
  expect(copies).toEqual(Array(2).fill({ z: 7, heading: 4, state: '"cap"' }));
});
