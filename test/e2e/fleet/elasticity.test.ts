import { connect } from '@kiwano/client';
import { lacksPrivateRedis } from '@kiwano/registry/testing';
import { describe, expect, test } from 'vitest';
import { PATIENTLY, ProcessFleet } from '../../support/processes.ts';
import { Gathering } from './gathering.ts';

const VARIABLES = { KIWANO_SPLIT_AT: '10', KIWANO_K: '1', KIWANO_LINGER_MS: '0' };

const statuses = async (fleet) => (await fleet.listing()).shards.map(({ status }) => status).sort();
const leadership = (dispatcher) => dispatcher.metric('kiwano_dispatcher_leading');
const orders = (dispatcher, kind, outcome) =>
  dispatcher.metric('kiwano_dispatcher_orders_total', `kind="${kind}",outcome="${outcome}"`);

/** For an order whose effect has been seen. It is counted when its answer arrives, or as unanswered if that is late. */
const carriedOut = async (dispatcher, kind) =>
  (await orders(dispatcher, kind, 'accepted')) || Math.min(1, await orders(dispatcher, kind, 'unanswered'));
const splitsBy = (dispatcher) => carriedOut(dispatcher, 'split');

/** While roles still differ on which shards there are, the first joins can land on several, and need no split. */
async function gatherBeforeShards(fleet, guests, moreShards) {
  const gathering = await new Gathering().join(fleet.url, guests);
  await expect.poll(() => fleet.hosted(), PATIENTLY).toEqual([guests]);
  for (let added = 0; added < moreShards; added++) await fleet.add('shard');
  await fleet.ready();
  return gathering;
}

describe.skipIf(lacksPrivateRedis())('a fleet of processes', { timeout: 180_000 }, () => {
  test('has one of two dispatchers decide, and the other once that one is killed', async () => {
    const fleet = await ProcessFleet.start({ dispatcher: 2 }, VARIABLES);
    const dispatchers = fleet.running('dispatcher');
    const gathering = await gatherBeforeShards(fleet, 12, 2);
    await expect.poll(() => statuses(fleet), PATIENTLY).toEqual(['active', 'active', 'idle']);
    const splits = () => Promise.all(dispatchers.map(splitsBy));
    await expect.poll(async () => (await splits()).toSorted(), PATIENTLY).toEqual([0, 1]);
    const [leader, follower] = (await splitsBy(dispatchers[0])) > 0 ? dispatchers : dispatchers.toReversed();
    await expect.poll(() => Promise.all([leader, follower].map(leadership)), PATIENTLY).toEqual([1, 0]);

    const acceptedBefore = await orders(leader, 'split', 'accepted');
    await leader.stop('SIGKILL');
    await gathering.join(fleet.url, 12);
    await expect.poll(() => statuses(fleet), PATIENTLY).toEqual(['active', 'active', 'active']);
    await expect.poll(() => splitsBy(follower), PATIENTLY).toBe(1);
    // A stall may make one answer late, but not both.
    expect(acceptedBefore + (await orders(follower, 'split', 'accepted'))).toBeGreaterThan(0);
    await gathering.expectExactViews();

    // Cut off from Redis, it cannot know who has the lease by now.
    await fleet.redis.stop();
    await expect.poll(() => leadership(follower), PATIENTLY).toBe(0);
  });

  test('returns a shard to idle when the crowd has shrunk, and nobody notices', async () => {
    const fleet = await ProcessFleet.start({ shard: 2 }, VARIABLES);
    const gathering = await new Gathering().join(fleet.url, 16);
    await expect.poll(() => statuses(fleet), PATIENTLY).toEqual(['active', 'active']);
    // Two stay at each end of the field, so that neither shard empties by itself.
    const byX = gathering.guests.toSorted((a, b) => a.x - b.x);
    gathering.guests = [...byX.slice(2, -2), ...byX.slice(0, 2), ...byX.slice(-2)];
    await gathering.leave(12);
    await gathering.expectExactViews();
    const events = [];
    for (const { avatar } of gathering.guests)
      for (const name of ['enter', 'leave', 'move', 'drop', 'close']) avatar.on(name, () => events.push(name));

    await expect.poll(() => statuses(fleet), PATIENTLY).toEqual(['active', 'idle']);
    const [dispatcher] = fleet.running('dispatcher');
    await expect.poll(() => carriedOut(dispatcher, 'merge'), PATIENTLY).toBe(1);
    expect(events).toEqual([]);
    gathering.scatter();
    await gathering.expectExactViews();
  });

  test('refuses a join as overloaded only while every shard has --max-hosted avatars', async () => {
    const fleet = await ProcessFleet.start({}, { KIWANO_MAX_HOSTED: '4', KIWANO_LINGER_MS: '0' });
    const gathering = await gatherBeforeShards(fleet, 4, 1);
    await expect.poll(() => fleet.hosted(), PATIENTLY).toEqual([2, 2]);
    const joinUntilRefused = async () => {
      const id = `extra-${gathering.guests.length}`;
      const place = { id, x: 130 * gathering.guests.length, y: 200 };
      const outcome = await connect(fleet.url, { ...place, timeoutMs: 1500 }).catch((error) => error);
      if (outcome instanceof Error) return outcome;
      gathering.guests.push({ ...place, avatar: outcome });
      // Until the proxy has seen a newcomer through to its shard, it keeps one more place for it.
      return outcome.send('here');
    };
    await expect.poll(joinUntilRefused, PATIENTLY).toMatchObject({
      code: 'overloaded',
      message: expect.stringContaining('every shard is full'),
      retryAfterMs: expect.toSatisfy((ms) => ms > 0),
    });
    expect(Math.min(...(await fleet.hosted()))).toBeGreaterThanOrEqual(4);
    await gathering.expectExactViews();

    await gathering.leave(gathering.guests.length - 6);
    await gathering.join(fleet.url, 1);
    await gathering.expectExactViews();
  });
});
