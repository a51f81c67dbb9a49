import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { scriptOf } from '../console/example.ts';
import { HOST_KEY, startConference } from './conference.ts';

const refused = (request, message) => expect(request).rejects.toMatchObject({ code: 'refused', message });

test('the conference keeps names, roles, the stage, friends and moderation, also through a restart', async () => {
  const conference = await startConference({ roundTripMs: 0 });
  const { enter, ticket, api } = conference;
  const host = await enter('Hana', { hostKey: HOST_KEY });
  const ada = await enter('Ada');
  const troll = await enter('Troll', { hostKey: 'a guess', state: { name: 'Hana', role: 'host' } });

  // Names and roles.
  expect(await ticket('HANA')).toEqual({ error: 'Somebody else has that name.' });
  expect((await ticket('<img>')).error).toMatch(/^Give a name/);
  await expect.poll(() => ada.neighbors.get('Troll')?.trusted).toEqual({ name: 'Troll', role: 'guest', muted: false });
  for (const call of ['mute', 'ban', 'speaker', 'attendance'])
    await refused(troll.call(call, { id: 'Ada', on: true }), 'Only a host may do that.');
  await expect(troll.travel({ space: 'default', x: 1, y: 1 })).rejects.toMatchObject({ code: 'refused' });

  // Friends are online for each other on any floor, once both agree.
  await ada.call('friend', { id: 'Hana', on: true });
  await expect.poll(() => host.private).toMatchObject({ friends: [], askedBy: ['Ada'] });
  await host.call('friend', { id: 'Ada', on: true });
  await ada.travel({ space: 'hall', x: 13, y: 4.6 });
  const online = await host.presence('Ada+Hana');
  await expect.poll(() => [...online]).toEqual(['Ada']);

  // The stage is for speakers, and ends at the hall's walls.
  const refusal = new Promise((resolve) => ada.on('error', resolve));
  ada.move({ x: 13, y: 3.5 });
  expect(await refusal).toMatchObject({ code: 'refused', position: { y: 4.6 } });
  await host.call('speaker', { id: 'Ada', on: true });
  ada.move({ x: 13, y: 3.5 });
  await troll.travel({ space: 'hall', x: 2, y: 13 });
  await expect.poll(async () => (await api().explain({ viewer: 'Troll', target: 'Ada' })).reason).toBe('featured');
  await ada.send({ say: 'Welcome' });
  await expect.poll(() => troll.heard).toEqual([{ say: 'Welcome' }]);
  await host.call('speaker', { id: 'Ada', on: false });
  await expect.poll(() => ada.position.y).toBeGreaterThan(4);
  await expect.poll(async () => (await api().patchAvatar({ id: 'Ada' })).featured).toBe(false);
  expect([host.heard, host.sees()]).toEqual([[], []]);

  // A muted person can still set up a call, to listen.
  await host.call('mute', { id: 'Troll', on: true });
  await refused(troll.send({ say: 'Spam' }), 'A host has muted you.');
  await refused(troll.send({ say: 'Spam', signal: {} }, { to: 'Ada' }), 'A host has muted you.');
  await troll.send({ signal: {} }, { to: 'Ada' });
  await host.call('invite', { id: 'Troll', on: true });
  await troll.travel({ space: 'room-Hana', x: 2, y: 2 });
  await troll.call('block', { id: 'Hana', on: true });
  await expect.poll(() => troll.space, { message: 'a guest whom the owner cannot see' }).toBe('floor-1');
  await troll.travel({ space: 'hall', x: 2, y: 13 });
  await expect.poll(ada.sees).toEqual(['Troll']);
  await ada.call('block', { id: 'Troll', on: true });
  await expect.poll(() => [ada.sees(), troll.sees()]).toEqual([[], []]);
  const closed = new Promise((resolve) => troll.on('close', resolve));
  await host.call('ban', { id: 'Troll', on: true });
  expect(await closed).toMatchObject({ code: 4505 });

  const { position } = ada;
  await conference.stop();
  await conference.startAgain();
  await refused(enter('Troll'), 'A host has banned you for a day.');
  const [hostAgain, adaAgain] = [await enter('Hana'), await enter('Ada')];
  expect(adaAgain).toMatchObject({ space: 'hall', position, private: { friends: ['Hana'], blocked: ['Troll'] } });
  await hostAgain.call('ban', { id: 'Troll', on: false });
  expect((await enter('Troll')).trusted.muted).toBe(true);
  const attendance = async () =>
    (await hostAgain.call('attendance')).map(({ id, hallMs, online }) => `${id} ${hallMs > 0} ${online}`).sort();
  await expect.poll(attendance).toEqual(['Ada true true', 'Hana false true', 'Troll true true']);

  const { port } = new URL(conference.url);
  for (const [env, stderr] of [
    [{ PORT: port }, `Port ${port} is in use. Set PORT to another port.\n`],
    [{ PORT: 0, WORLD_PORT: port }, `127.0.0.1:${port} is taken: stop what uses it, or choose another WORLD_PORT\n`],
  ])
    await expect(
      promisify(execFile)(process.execPath, [scriptOf('conference/server.js')], { env }),
    ).rejects.toMatchObject({
      code: 1,
      stderr,
    });
});
