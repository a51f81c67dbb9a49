import { describe, expect, test } from 'vitest';
import { Client, CODECS, devFleet, until } from '../../../../../test/support/client.ts';
import { sdkWorld } from '../../../../../test/support/sdk-world.ts';

const found = (world, count) => until(async () => expect(await world.metric('kiwano_arbiter_candidates')).toBe(count));

describe.each(CODECS)('in %s', (codec) => {
  test('a key makes one duty, at once, after a resume elsewhere, out of view, and after its end', async () => {
    const fleet = await devFleet({ partyScope: 'view', range: 10, maxCapacity: 9 });
    const [ada, bo] = await Promise.all(
      ['ada', 'bo', 'judge'].map((id, x) =>
        Client.join(fleet.proxies[x >> 1], codec, { id, x, capacity: id === 'judge' ? 4 : 0 }),
      ),
    );
    await found(fleet, 1);
    await ada.sees('bo');
    const ask = (who, key) => who.request({ type: 'arbiter.request', with: ['bo'], key });
    const [first, twin] = await Promise.all([ask(ada, 'once'), ask(ada, 'once')]);
    const given = { type: 'ack', duty: first.duty, arbiter: 'judge' };
    expect([first, twin]).toMatchObject([given, given]);
    expect((await ask(bo, 'once')).duty).not.toBe(first.duty);

    const back = await ada.resumeAt(fleet.proxies[1], codec, { x: 500 });
    await until(() => expect([back.view.size, back.all('arbiter.duties').length]).toEqual([0, 1]));
    expect(await ask(back, 'once')).toMatchObject(given);
    expect(await ask(back, 'another')).toMatchObject({ code: 'not_neighbor' });
    await back.request({ type: 'arbiter.release', duty: first.duty });
    await until(() => expect(back.all('arbiter.end')).toHaveLength(1));
    expect(await ask(back, 'once')).toMatchObject(given);
    await until(async () => expect(await fleet.metric('kiwano_proxy_duties')).toBe(1));
    expect(await ask(back, 'k'.repeat(65))).toMatchObject({ code: 'bad_message' });
  });

  test.each(['player', 'gateway'])('a %s that is cut off before the answer gets its one duty', async (kind) => {
    const world = await sdkWorld(codec);
    const client = await (kind === 'player' ? world.join('ada', { x: 0, y: 0 }) : world.gateway());
    const ada = kind === 'player' ? client : await client.join({ id: 'ada', x: 0, y: 0 });
    const judge = await world.join('judge', { x: 1, y: 0, capacity: 9 }, { capacity: 9 });
    await found(world, 1);

    client.cable.deafen();
    const asked = ada.requestArbiter([]);
    await until(() => expect(judge.duties.size).toBe(1));
    await client.away();
    expect([(await asked).id]).toEqual([...judge.duties.keys()]);
    expect(await world.metric('kiwano_proxy_duties')).toBe(1);

    await ada.leave();
    await expect(ada.requestArbiter([])).rejects.toMatchObject({ code: 'closed' });
  });
});
