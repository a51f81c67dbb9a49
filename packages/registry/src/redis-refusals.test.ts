import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { RedisObjectStore } from '../../features/src/objects/store/redis-object-store.ts';
import { SYSTEM_CLOCK } from '../../runtime/src/process/system-clock.ts';
import { RedisRefusals } from './redis-refusals.ts';
import { RedisRegistry } from './redis-registry.ts';
import { RegistryUnavailableError } from './registry.ts';
import { lacksPrivateRedis, PrivateRedis } from './testing.ts';

const PATIENTLY = { timeout: 20_000 };
const member = { id: 'd', address: 'd:1' };

async function started() {
  const redis = await (await PrivateRedis.create()).start();
  const raw = new Redis(redis.url);
  onTestFinished(() => {
    raw.disconnect();
    return redis.stop();
  });
  return { url: redis.url, port: redis.port, raw };
}

/** The connections of one role. */
function open(url) {
  const log = { info: vi.fn(), warn: vi.fn() };
  const refusals = new RedisRefusals(log);
  const access = { url, world: 'test', log, refusals };
  const registry = new RedisRegistry({ clock: SYSTEM_CLOCK, ...access, resumeGraceMs: 60_000 });
  const store = new RedisObjectStore({ ...access, geometry: 'plane' });
  onTestFinished(() => Promise.all([registry.close(), store.close()]));
  const connected = () => vi.waitUntil(() => registry.connected && store.link.connected, PATIENTLY);
  return { registry, store, refusals, log, connected };
}

describe.skipIf(lacksPrivateRedis())('a Redis that answers but refuses', () => {
  test('every connection follows the name when its primary is demoted', async () => {
    const [first, second] = await Promise.all([started(), started()]);
    let primary = first;
    const name = createServer((socket) => pipeline(socket, connect(primary.port, '127.0.0.1'), socket, () => {}));
    await once(name.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void name.close());
    const { store, log, connected } = open(`redis://127.0.0.1:${name.address().port}`);
    await connected();

    primary = second;
    await first.raw.replicaof('127.0.0.1', second.port);
    // A read is enough to notice, and the registry's idle connection moves too.
    await store.get('a');
    expect(log.warn).toHaveBeenCalledWith(expect.stringContaining('it is a read-only replica'));
    const clients = async ({ raw }) => (await raw.client('LIST', 'TYPE', 'normal')).trim().split('\n').length;
    await expect.poll(() => Promise.all([first, second].map(clients)), PATIENTLY).toEqual([1, 3]);
  });

  test('a full one is named once, keeps its members, and serves again when it has room', async () => {
    const { url, raw } = await started();
    const { registry, refusals, log, connected } = open(url);
    await connected();
    await raw.config('SET', 'maxmemory', 1);
    await registry.announce('dispatcher', member);
    expect(await registry.members('dispatcher')).toMatchObject([member]);
    expect(refusals.causes).toEqual(['full']);
    expect(log.warn).toHaveBeenCalledExactlyOnceWith(expect.stringMatching(/it is full.*maxmemory/));

    await raw.config('SET', 'maxmemory', 0);
    const causes = () => registry.members('dispatcher').then(() => refusals.causes);
    await expect.poll(causes, PATIENTLY).toEqual([]);
  });

  test('a full one still takes notes, heartbeats, resumes and bans', async () => {
    const { url, raw } = await started();
    const { registry, connected } = open(url);
    await connected();
    await registry.refreshClaims('p1', [{ id: 'ada', connection: 1, resume: 'r' }]);
    await raw.config('SET', 'maxmemory', 1);
    await registry.saveNotes('p1', [{ id: 'ada', connection: 1, note: 'saved' }]);
    await registry.heartbeat('p1');
    const resume = { id: 'ada', proxy: 'p2', nonce: 'n', shownResume: 'r' };
    expect(await registry.claim(resume)).toMatchObject({ previous: { resumed: true, note: 'saved' } });
    expect(await registry.heartbeat('p1')).toEqual({ known: true, doubted: ['ada'] });
    await registry.ban('bo', 60_000, 'cheats');
    expect(await registry.banOf('bo')).toBe('cheats');
  });

  test('a missing database is named, and no other is used', async () => {
    const { url, raw } = await started();
    const { registry, log } = open(`${url}/99`);
    const connections = async () => {
      await expect(registry.announce('dispatcher', member)).rejects.toThrow(RegistryUnavailableError);
      return Number(/total_connections_received:(\d+)/.exec(await raw.info('stats'))[1]);
    };
    await expect.poll(connections, PATIENTLY).toBeGreaterThan(6);
    expect(log.warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('it lacks the database asked for'));
    expect(await raw.dbsize()).toBe(0);
  });

  test.each([
    [['-hset'], 'the command HSET'],
    [['-time'], 'the command TIME'],
    [['-@scripting'], 'the command EVAL'],
    [['resetkeys', '~other:*'], 'a key'],
  ])('a user with %j is told so, and sees no empty fleet', async (rules, what) => {
    const { url, raw } = await started();
    await raw.acl('SETUSER', 'game', 'on', '>hunter2', '~*', '+@all', ...rules);
    const { registry, log, connected } = open(url.replace('//', '//game:hunter2@'));
    await connected();
    await expect(registry.announce('dispatcher', member)).rejects.toThrow(RegistryUnavailableError);
    await expect(registry.members('dispatcher')).rejects.toThrow(RegistryUnavailableError);
    expect(log.warn).toHaveBeenCalledWith(expect.stringContaining(`it forbids ${what}`));
  });

  test('one that lacks its replicas is not taken for an empty fleet', async () => {
    const { url, raw } = await started();
    const { registry, refusals, connected } = open(url);
    await connected();
    await raw.config('SET', 'min-replicas-to-write', 1);
    await expect(registry.members('dispatcher')).rejects.toThrow(RegistryUnavailableError);
    expect(refusals.causes).toEqual(['cannot_save']);
  });
});
