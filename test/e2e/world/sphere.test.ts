import { connect } from '@kiwano/client';
import { globalNeighbors } from '@kiwano/geometry';
import { describe, expect, test } from 'vitest';
import { bareGateway, gatewayTo } from '../../../packages/features/src/gateway/test/support.ts';
import { Dice } from '../../fault-sim/dice.ts';
import { Client, CODECS, devFleet, player, until } from '../../support/client.ts';
import { next } from '../../support/sdk-world.ts';
import { apiOf } from '../../support/server-api.ts';
import { layOutOnSphere } from '../../support/sphere-layouts.ts';

/** Of latitude, in degrees. */
const METER = 1 / 111_195;

const sphere = (settings = {}) => devFleet({ geometry: 'sphere', ...settings });
const seenBy = (viewer) => [...viewer.neighbors.keys()].sort();
const sees = (viewer, id, entry) =>
  until(() => expect(viewer.neighbors.get(id)).toEqual({ id, state: null, ...entry }));

describe.each(CODECS)('in %s', (codec) => {
  test('players and a gateway see exactly their neighbors over the date line, the poles and the planet', async () => {
    const { url, apiKey, series } = await sphere({ shards: 3, splitAt: 25 });
    const dice = new Dice(7);
    const layOut = () =>
      ['date line', 'both poles', 'planet'].flatMap((name) => layOutOnSphere(name, 20, () => dice.next()));
    const degrees = ({ x, y }) => ({ lat: y / 1e7, lng: x / 1e7 });
    const gateway = await gatewayTo(url, apiKey, codec);
    const start = layOut();
    const crowd = await Promise.all(
      start.map(({ id, ...at }, i) =>
        i % 3 ? player(url, { id, ...degrees(at), codec }) : gateway.join({ id, ...degrees(at) }),
      ),
    );
    const exact = (places) => {
      const sets = globalNeighbors(places, 3, undefined, 'sphere');
      const mapOf = (list) =>
        new Map(list.map((i) => [places[i].id, { id: places[i].id, ...degrees(places[i]), state: null }]));
      return until(() => {
        for (const [i, { neighbors }] of crowd.entries()) if (neighbors) expect(neighbors).toEqual(mapOf(sets[i]));
        expect(gateway.neighbors).toEqual(mapOf(sets.flatMap((set, i) => (i % 3 ? [] : set.filter((j) => j % 3)))));
      });
    };
    await exact(start);
    await until(async () => expect((await series('kiwano_shard_hosted')).filter(Boolean).length).toBeGreaterThan(1));
    const moved = layOut().map((at, i) => ({ ...at, id: start[i].id }));
    for (const [i, avatar] of crowd.entries()) avatar.move(degrees(moved[i]));
    await exact(moved);
  });

  test('the range is in meters, and reaches over the date line and a pole', async () => {
    const fleet = await sphere({ range: 100 });
    const join = (id, lat, lng) => player(fleet.url, { id, lat, lng, codec });
    const [west, east, far, north, across] = await Promise.all([
      join('west', 0, 180 - 45 * METER),
      join('east', 0, -180 + 45 * METER),
      join('far', 0, -180 + 65 * METER),
      join('north', 90 - 45 * METER, 20),
      join('across', 90 - 45 * METER, -160),
    ]);
    const expected = [['east'], ['far', 'west'], ['east'], ['across'], ['north']];
    await until(() => expect([west, east, far, north, across].map(seenBy)).toEqual(expected));
    expect(await apiOf(fleet).get('explain', { viewer: 'west', target: 'far' })).toMatchObject({
      reason: 'out_of_range',
      distance: expect.closeTo(110, 1),
    });
  });

  test('a position off the sphere, or in x and y, is refused and changes nothing', async () => {
    const { url, proxies, apiKey } = await sphere();
    const watcher = await player(url, { lat: 1, lng: 1, codec });
    const client = await Client.open(proxies[0], codec);
    const refusal = (words) => ({ code: 'bad_message', message: expect.stringContaining(words) });
    expect(await client.request({ type: 'join', x: 0, y: 0 })).toMatchObject(refusal('send lat and lng'));
    await client.request({ type: 'join', id: 'ada', lat: 1.23456789, lng: -180 });
    for (const at of [
      [90.001, 0],
      [0, 180.001],
      [0, 1e300],
    ])
      client.send({ type: 'move', lat: at[0], lng: at[1] });
    expect((await client.request({ type: 'neighbors' })).type).toBe('neighbors');
    expect(client.all('error').slice(1)).toMatchObject(['lat', 'lng', 'lng'].map(refusal));
    await sees(watcher, 'ada', { lat: 1.2345679, lng: -180 });

    const gateway = await bareGateway(proxies[1], apiKey, codec);
    gateway.send({ type: 'moves', moves: [{ avatar: 1, lat: -91, lng: 0 }] });
    await until(() => expect(gateway.all('error')).toMatchObject([refusal('moves.0.lat')]));
    expect(() => watcher.move({ x: 0, y: 0 })).toThrow('send lat and lng');
    await expect(connect(url, { x: 0, y: 0, codec })).rejects.toMatchObject(refusal('send lat and lng'));
    await expect(connect(url, { lat: 91, lng: 0, codec })).rejects.toMatchObject({ code: 'bad_argument' });
  });

  test('the speed limit is in meters, and has no seam', async () => {
    const { url, apiKey } = await sphere({ maxSpeed: 10 });
    const me = await player(url, { id: 'me', lat: 0, lng: 179.99995, codec });
    const gateway = await gatewayTo(url, apiKey, codec);
    const polar = await gateway.join({ id: 'polar', lat: 89.99995, lng: 0 });
    me.move({ lat: 0, lng: -179.99995 });
    polar.move({ lat: 89.99995, lng: 180 });
    await sees(gateway, 'me', { lat: 0, lng: -179.99995 });
    await sees(me, 'polar', { lat: 89.99995, lng: 180 });
    me.move({ lat: 0.001, lng: -179.99995 });
    polar.move({ lat: 89.999, lng: 180 });
    const errors = await Promise.all([next(me, 'error'), next(gateway, 'error')]);
    expect(errors.map(({ code, position }) => [code, position])).toEqual([
      ['too_fast', { lat: 0, lng: -179.99995 }],
      ['too_fast', { lat: 89.99995, lng: 180 }],
    ]);
  });

  test('a resume is held to the speed limit in meters', async () => {
    const { proxies } = await sphere({ maxSpeed: 10 });
    const join = async (proxy, fields) => {
      const client = await Client.open(proxy, codec);
      const { resume } = await client.request({ type: 'join', id: 'me', ...fields });
      await client.request({ type: 'neighbors' });
      return { resume, errors: client.all('error') };
    };
    const { resume } = await join(proxies[0], { lat: 0, lng: 179.99995 });
    expect((await join(proxies[1], { lat: 0, lng: -179.99995, resume })).errors).toEqual([]);
    expect((await join(proxies[1], { lat: 1, lng: 0, resume })).errors).toMatchObject([{ lat: 0, lng: -179.99995 }]);
  });

  test('the server API finds and teleports in degrees', async () => {
    const fleet = await sphere({ maxSpeed: 10 });
    const api = apiOf(fleet);
    const me = await player(fleet.url, { id: 'me', lat: 10, lng: 20, codec });
    const gateway = await gatewayTo(fleet.url, fleet.apiKey, codec);
    const npc = await gateway.join({ id: 'npc', lat: -5, lng: 6 });
    await sees(me, 'npc', { lat: -5, lng: 6 });
    const { view, ...found } = await api.get('avatar', { id: 'me' });
    expect(view).toEqual([{ id: 'npc', lat: -5, lng: 6, hops: 1, via: 'me', lingering: false, reason: 'neighbor' }]);
    expect([found.lat, found.lng, found.x]).toEqual([10, 20, undefined]);

    const told = Promise.all([next(me, 'teleport'), next(gateway, 'teleport')]);
    const there = { lat: -33.8567844, lng: 151.2152967, z: 4 };
    expect(await api.post('teleport', { id: 'me', ...there, lat: -33.85678441 })).toEqual({
      status: 200,
      id: 'me',
      ...there,
    });
    await api.post('teleport', { id: 'npc', lat: 90, lng: 0 });
    expect(await told).toEqual([there, { lat: 90, lng: 0, avatar: npc }]);
    me.move({ ...there, lat: -33.8568 });
    await sees(gateway, 'me', { ...there, lat: -33.8568 });
    await sees(me, 'npc', { lat: 90, lng: 0 });
    expect(await api.post('teleport', { id: 'me', x: 0, y: 0 })).toMatchObject({
      status: 400,
      message: expect.stringContaining('send lat and lng'),
    });
  });

  test('moves are timed', async () => {
    const { url, metric } = await sphere({ proxies: 1 });
    const [me] = await Promise.all([0, 1].map((lat) => player(url, { lat, lng: 0, codec })));
    let steps = 0;
    await until(async () => {
      me.move({ lat: 0, lng: 0.00123 * ++steps });
      expect(await metric('kiwano_proxy_move_to_view_seconds_count')).toBeGreaterThan(0);
    });
  });
});
