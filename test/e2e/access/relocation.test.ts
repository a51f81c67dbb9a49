import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { connect, connectGateway, watch } from '@kiwano/client';
import { lacksPrivateRedis } from '@kiwano/registry/testing';
import { expect, onTestFinished, test } from 'vitest';
import { CODECS, until } from '../../support/client.ts';
import { API_KEY, PATIENTLY, ProcessFleet } from '../../support/processes.ts';
import { apiOf } from '../../support/server-api.ts';

const VARIABLES = {
  KIWANO_RULES: fileURLToPath(new URL('relocation-rules.js', import.meta.url)),
  KIWANO_EVENTS: 'true',
  KIWANO_NEAR_COUNT: '16',
  KIWANO_PLACE_REACH: '1000',
  KIWANO_MESSAGES_PER_SECOND: '1000',
  KIWANO_MESSAGE_BURST: '1000',
  KIWANO_MAX_CAPACITY: '1',
  // On a starved machine a move may need several tries.
  KIWANO_DRAIN_TIMEOUT_MS: '90000',
};

const MAX_CALLS_AHEAD = 12;

/** A proxy that stalls on a starved machine takes Redis for silent. The hook has still run, as the counts must show. */
const orUnsaved = (number) => (error) => (/has not stored it/.test(error.message) ? number : Promise.reject(error));

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** A player that notes each number by its source, and whatever it should not notice. */
async function join(url, id, index) {
  const me = await connect(url, { id, x: 0, y: index, codec: CODECS[index % 2], capacity: Number(id === 'judge') });
  onTestFinished(() => me.leave());
  const heard = {};
  const faults = [];
  const note = (source, number) => {
    heard[source] = [...(heard[source] ?? []), number];
  };
  me.on('message', ({ from, data: { number, x } }) => {
    note(from, number);
    if (!(me.neighbors.get(from)?.x >= x)) faults.push(`${from}'s message ${number} came ahead of its move`);
  });
  me.on('announcement', ({ data: { kind, number } }) => note(kind, number));
  me.on('dutyMessage', ({ from, data }) => note(`duty of ${from}`, data));
  return Object.assign(me, { heard, faults, index });
}

/** Runs `step` with 1, 2, 3… until `done`. Resolves to the last number. */
async function repeat(done, step) {
  let number = 0;
  while (!done()) await Promise.all([step(++number), sleep(40)]);
  return number;
}

test.skipIf(lacksPrivateRedis())(
  'a chatting crowd and its cameras notice nothing of the drain of its proxy, in both codecs',
  { timeout: 180_000 },
  async () => {
    const fleet = await ProcessFleet.start({ arbiter: 1, dispatcher: 0 }, VARIABLES);
    const [old] = fleet.running('proxy');
    const movers = await Promise.all(['a', 'b', 'c', 'judge', 'star1'].map((id, i) => join(fleet.url, id, i)));
    const area = { minX: -1, minY: -1, maxX: 500, maxY: 500 };
    const cameras = await Promise.all(CODECS.map((codec) => watch(fleet.url, { area, token: API_KEY, codec })));
    onTestFinished(() => Promise.all(cameras.map((camera) => camera.close())));
    const next = await fleet.add('proxy');
    await fleet.ready();
    const stayers = await Promise.all(['d', 'star2'].map((id, i) => join(`ws://${next.address}`, id, 5 + i)));
    const crowd = [...movers, ...stayers];
    const api = apiOf({ url: fleet.url, apiKey: API_KEY });
    const gateway = await connectGateway(`ws://${next.address}`, { token: API_KEY });
    onTestFinished(() => gateway.close());

    const groups = await Promise.all(crowd.map((me) => me.presence('all')));
    const sizes = () => [...groups, ...crowd.map(({ neighbors }) => neighbors)].map(({ size }) => size);
    await until(() => expect(new Set(sizes())).toEqual(new Set([crowd.length - 1])));
    const [a] = movers;
    const requested = () => a.requestArbiter(['b', 'd']).catch(() => undefined);
    await expect.poll(requested, PATIENTLY).toBeDefined();
    const members = crowd.filter(({ id }) => ['a', 'b', 'd', 'judge'].includes(id));
    await until(() => expect(members.map(({ duties }) => duties.size)).not.toContain(0));
    for (const me of crowd)
      for (const event of ['drop', 'reconnect', 'error', 'enter', 'leave', 'presence', 'duty', 'dutyEnd', 'objectGone'])
        me.on(event, (payload) => {
          // The SDK repeats such a write by itself.
          if (!/the store did not answer/.test(payload?.message))
            me.faults.push(`${event} ${payload?.message ?? JSON.stringify(payload)}`);
        });
    await until(() => expect(cameras.map(({ avatars }) => avatars.size)).toEqual([crowd.length, crowd.length]));
    const cameraFaults = [];
    for (const camera of cameras)
      for (const event of ['drop', 'reconnect', 'error']) camera.on(event, () => cameraFaults.push(event));

    let over = false;
    const done = () => over;
    const answers = [];
    const chat = (me, calls = []) =>
      repeat(done, async (round) => {
        // After a stall, more calls than may run at once would arrive together, and some would be refused.
        await calls[round - MAX_CALLS_AHEAD];
        const x = round / 100;
        const audiences = [{}, { group: 'all' }, { place: { x: 0, y: 0, radius: 500 } }];
        const others = crowd.filter((other) => other !== me);
        me.move({ x, y: me.index });
        const audience = audiences[round % 4];
        const data = { number: round, x };
        answers.push(...(audience ? [me.send(data, audience)] : others.map(({ id }) => me.send(data, { to: id }))));
        me.input(round);
        calls[round] = me
          .call('count', round)
          .catch(orUnsaved(round))
          .then((result) => expect(result).toBe(round));
        answers.push(calls[round]);
        for (const duty of me.duties.values()) answers.push(duty.send(round));
      });
    const poke = (me) =>
      repeat(done, async (number) => {
        const target = crowd[(me.index + 1) % crowd.length].id;
        expect(await me.call('poke', { target, number })).toBe(number);
      });
    const write = (me) =>
      repeat(done, async (number) => {
        const version = me.objects.get(me.id)?.version ?? 0;
        expect(await me.putObject({ id: me.id, x: 0, y: 0, state: number, version })).toBeGreaterThan(version);
        await expect.poll(() => me.objects.get(me.id)?.state, { interval: 10 }).toBe(number);
      });
    const playing = Promise.all([
      ...[chat, poke, write].map((play) => Promise.all(crowd.map((me) => play(me)))),
      repeat(done, (number) => api.post('announce', { group: 'all', data: { kind: 'api', number } })),
      repeat(done, (number) => gateway.announce({ kind: 'gateway', number })),
    ]);
    try {
      expect(await Promise.race([old.stop('SIGTERM'), playing])).toBe(0);
      // What the new proxy has kept is only some of what could go wrong, so the play goes on for a while there.
      const heardSoFar = a.heard.d.length;
      await until(() => expect(a.heard.d.length).toBeGreaterThan(heardSoFar + 10));
    } finally {
      over = true;
    }
    const [rounds, pokes, writes, byApi, byGateway] = await playing;
    await Promise.all(answers);

    const expected = (me) => {
      const sent = (others, name) =>
        others.filter((other) => other !== me).map(({ id, index }) => [name(id), upTo(rounds[index])]);
      const own = { input: rounds[me.index], call: rounds[me.index], ask: pokes.at(me.index - 1) };
      const counts = Object.entries({ ...own, api: byApi, gateway: byGateway });
      const heard = Object.fromEntries([
        ...sent(crowd, (id) => id),
        ...sent(members.includes(me) ? members : [], (id) => `duty of ${id}`),
        ...counts.map(([kind, count]) => [kind, upTo(count)]),
      ]);
      return { faults: [], heard, own, trusted: me.id, objects: writes };
    };
    const actual = ({ faults, heard, private: own, trusted, objects }) => ({
      faults,
      heard,
      own,
      trusted,
      objects: crowd.map(({ id }) => objects.get(id)?.state),
    });
    for (const me of crowd) await until(() => expect(actual(me), me.id).toEqual(expected(me)));
    for (const { avatars } of cameras)
      await until(() => expect(crowd.map(({ id }) => avatars.get(id)?.x)).toEqual(rounds.map((round) => round / 100)));
    expect(cameraFaults).toEqual([]);
    expect(await next.metric('kiwano_proxy_relocations_total', 'arrived')).toBe(movers.length);
    expect((await api.get('events')).events.map(({ type }) => type)).toEqual(crowd.map(() => 'join'));
  },
);
