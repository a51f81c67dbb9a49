import { randomUUID } from 'node:crypto';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { SYSTEM_CLOCK } from '../../runtime/src/process/system-clock.ts';
import { ClaimKeeper } from './claim-keeper.ts';
import { CHANGES_KEPT } from './listing.ts';
import { keepAnnounced, watchMembers, watchReports } from './membership.ts';
import { MemoryRegistry } from './memory-registry.ts';
import { keyIn } from './redis-keys.ts';
import { RedisRegistry } from './redis-registry.ts';
import { lacksPrivateRedis, lacksRedis, PrivateCluster, startRedis } from './testing.ts';

/** For what a timer must renew before it lapses. */
const OUTLASTS_A_STALL_MS = 4000;

const noRedis = await lacksRedis();
const dispatcher = (id) => ({ id, address: `${id}:1` });
const proxy = (id) => ({ id, url: `ws://${id}`, connections: 0, accepting: true });
const request = (id, proxy = 'p1') => ({ id, proxy, nonce: randomUUID() });

let redis;
beforeAll(async () => {
  if (!noRedis) redis = await startRedis();
});
afterAll(() => redis?.stop());

async function openRedis(options) {
  const registry = new RedisRegistry({
    clock: SYSTEM_CLOCK,
    url: redis?.url,
    world: randomUUID(),
    log: console,
    resumeGraceMs: 0,
    ...options,
  });
  onTestFinished(() => registry.close());
  await vi.waitUntil(() => registry.connected, 10_000);
  return registry;
}

function behavesAsARegistry(open) {
  test('lists the last report of each member of a role, by id, until it withdraws', async () => {
    const registry = await open();
    for (const id of ['b', 'a', 'c']) await registry.announce('proxy', proxy(id));
    await registry.announce('proxy', { ...proxy('b'), connections: 7 });
    await registry.announce('dispatcher', dispatcher('d'));
    await registry.withdraw('proxy', 'c');
    expect(await registry.members('proxy')).toEqual([
      { ...proxy('a'), reportedAt: expect.any(Number) },
      { ...proxy('b'), connections: 7, reportedAt: expect.any(Number) },
    ]);
    expect(await registry.members('shard')).toEqual([]);
  });

  test('a silent member expires, and one that is kept announced stays until it stops', async () => {
    const registry = await open({ memberTtlMs: 1000 });
    let ids;
    const watch = watchMembers(registry, 'dispatcher', (list) => (ids = list.map(({ id }) => id)));
    const announcement = keepAnnounced(registry, 'dispatcher', () => dispatcher('kept'));
    // It falls silent only once it has been seen, which a stall can put off past its expiry.
    await expect
      .poll(() => registry.announce('dispatcher', dispatcher('silent')).then(() => ids))
      .toEqual(['kept', 'silent']);
    await expect.poll(() => ids).toEqual(['kept']);
    await expect.poll(() => announcement.announced).toBe(true);
    await watch.stop();
    await announcement.stop();
    expect(await registry.members('dispatcher')).toEqual([]);
  });

  test('a poll has only the listings that changed, and a load is no change', async () => {
    const registry = await open({ memberTtlMs: 600_000 });
    const changes = async (after) => (await registry.syncMembers([{ role: 'proxy', after }]))[0].changes;
    const listing = (id, accepting = true) => ({ id, url: `ws://${id}`, accepting });
    for (const id of ['a', 'b', 'c']) await registry.announce('proxy', proxy(id));
    const { cursor, ...first } = await changes('');
    expect(first).toEqual({ complete: true, listed: ['a', 'b', 'c'].map((id) => listing(id)), gone: [] });

    await registry.announce('proxy', { ...proxy('a'), connections: 9 });
    expect(await changes(cursor)).toEqual({ cursor, complete: false, listed: [], gone: [] });
    expect(await registry.report('proxy', 'a')).toMatchObject({ connections: 9, reportedAt: expect.any(Number) });

    await registry.announce('proxy', { ...proxy('b'), accepting: false });
    await registry.withdraw('proxy', 'c');
    expect(await changes(cursor)).toMatchObject({ complete: false, listed: [listing('b', false)], gone: ['c'] });
    expect(await registry.report('proxy', 'c')).toBeUndefined();

    const flips = Array.from({ length: CHANGES_KEPT }, (_, i) => ({ ...proxy('b'), accepting: i % 2 === 0 }));
    await registry.syncMembers(flips.map((announce) => ({ role: 'proxy', announce })));
    expect(await changes(cursor)).toMatchObject({ complete: true, listed: [listing('a'), listing('b', false)] });
  });

  test('the announcements and watches of a process share a call, and only changes are handed over', async () => {
    const registry = await open({ memberTtlMs: 600_000 });
    const calls = vi.spyOn(registry, 'syncMembers');
    const [onListings, onReports] = [vi.fn(), vi.fn()];
    let connections = 0;
    const parts = [
      watchMembers(registry, 'proxy', onListings),
      watchReports(registry, 'proxy', onReports),
      keepAnnounced(registry, 'proxy', () => ({ ...proxy('a'), connections: ++connections })),
    ];
    await expect.poll(() => onReports.mock.lastCall?.[0][0].connections).toBeGreaterThan(2);
    await Promise.all(parts.map((part) => part.stop()));
    expect(onListings.mock.calls).toEqual([[[{ id: 'a', url: 'ws://a', accepting: true }]]]);
    for (const [queries] of calls.mock.calls) expect(queries).toHaveLength(3);
  });

  test('a lease has one holder, who can renew and release it', async () => {
    const registry = await open();
    expect(await registry.holdLease('lead', 'a', 30_000)).toBe(true);
    await registry.releaseLease('lead', 'b');
    expect(await registry.holdLease('lead', 'b', 30_000)).toBe(false);
    expect(await registry.holdLease('other', 'b', 30_000)).toBe(true);
    expect(await registry.holdLease('lead', 'a', 50)).toBe(true);
    await expect.poll(() => registry.holdLease('lead', 'b', 30_000)).toBe(true);
    await registry.releaseLease('lead', 'b');
    expect(await registry.holdLease('lead', 'a', 30_000)).toBe(true);
  });

  test('a quota has so many places, which are kept, released, or lapse', async () => {
    const registry = await open();
    const hold = (holder, ttlMs = 30_000) => registry.holdQuota('stars', holder, { ttlMs, limit: 2 });
    expect(await Promise.all(['a', 'b', 'c', 'a'].map((holder) => hold(holder)))).toEqual([true, true, false, true]);
    await registry.releaseQuota('stars', 'b');
    expect([await hold('a', 1), await hold('c', 50)]).toEqual([true, true]);
    await expect.poll(() => hold('d')).toBe(true);
    expect(await hold('e')).toBe(false);
    expect(await registry.holdQuota('stars', 'e', { ttlMs: 30_000 })).toBe(true);
  });

  test('of many who claim an id one wins, and a repeat gets the same answer', async () => {
    const registry = await open();
    const requests = Array.from({ length: 20 }, (_, i) => request('ada', `p${i % 3}`));
    const claimAll = () => Promise.all(requests.map((each) => registry.claim(each)));
    const results = await claimAll();
    expect(results.filter(({ taken }) => !taken)).toHaveLength(1);
    expect(await claimAll()).toEqual(results);
  });

  test('connections grow, and an old one cannot release a new one', async () => {
    const registry = await open();
    let previous = 0;
    for (let i = 0; i < 50; i++) {
      const { connection } = await registry.claim(request('ada'));
      expect(Number.isSafeInteger(connection) && connection > previous).toBe(true);
      await registry.release('ada', previous);
      expect(await registry.claim(request('ada'))).toEqual({ taken: true });
      await registry.release('ada', connection);
      previous = connection;
    }
  });

  test('connections grow past one that is ahead of the clock', async () => {
    const registry = await open();
    const connection = (Date.now() + 3_600_000) * 1000 + 1;
    await registry.refreshClaims('p1', [{ id: 'ada', connection }]);
    await registry.release('ada', connection);
    expect(await registry.claim(request('ada'))).toEqual({ taken: false, connection: connection + 1 });
  });

  test('abandoning undoes only the same request', async () => {
    const registry = await open();
    const first = request('ada');
    await registry.claim(first);
    await registry.abandon(request('ada'));
    expect((await registry.claim(request('ada'))).taken).toBe(true);
    await registry.abandon(first);
    expect((await registry.claim(request('ada'))).taken).toBe(false);
  });

  test('a resume passes the claim on, again and again, with its note', async () => {
    const registry = await open();
    let { connection } = await registry.claim({ ...request('ada'), freshResume: 'r1' });
    await registry.refreshClaims('p1', [{ id: 'ada', connection, resume: 'r1', note: 'here' }]);
    expect(await registry.claim({ ...request('ada', 'p2'), shownResume: 'guess' })).toEqual({ taken: true });
    for (const proxy of ['p2', 'p3']) {
      const resume = { ...request('ada', proxy), shownResume: 'r1', freshResume: 'unused', mayTake: 'none' };
      const result = await registry.claim(resume);
      expect(result.previous).toEqual({ proxy: proxy === 'p2' ? 'p1' : 'p2', resumed: true, note: 'here' });
      expect(result.connection).toBeGreaterThan(connection);
      expect(await registry.claim(resume)).toEqual(result);
      ({ connection } = result);
    }
  });

  test('a release names the connection that has resumed the avatar, but not a fresh login', async () => {
    const registry = await open();
    expect(await registry.release('ada', 1)).toBeUndefined();
    const first = await registry.claim({ ...request('ada'), freshResume: 'r1' });
    const second = await registry.claim({ ...request('ada', 'p2'), shownResume: 'r1' });
    expect(await registry.release('ada', first.connection)).toBe(second.connection);
    expect(await registry.release('ada', second.connection)).toBeUndefined();
    expect(await registry.release('ada', first.connection)).toBeUndefined();
    await registry.claim(request('ada'));
    await registry.claim({ ...request('ada'), mayTake: 'any' });
    expect(await registry.release('ada', second.connection)).toBeUndefined();
  });

  test('a connection that was resumed stays so, unless that resume is abandoned', async () => {
    const registry = await open();
    const resume = (shownResume) => ({ ...request('ada', 'p2'), shownResume });
    const first = await registry.claim({ ...request('ada'), freshResume: 'r1' });
    const lost = resume('r1');
    await registry.claim(lost);
    await registry.abandon(lost);
    expect(await registry.wasResumed('ada', first.connection)).toBe(false);

    const second = await registry.claim(resume('r1'));
    const fresh = await registry.claim({ ...request('ada'), freshResume: 'r2', mayTake: 'any' });
    const last = await registry.claim(resume('r2'));
    await registry.release('ada', last.connection);
    const refused = request('ada');
    await registry.claim(refused);
    await registry.abandon(refused);
    const answers = [first, second, fresh, last].map(({ connection }) => registry.wasResumed('ada', connection));
    expect(await Promise.all(answers)).toEqual([true, false, true, false]);
  });

  test('a login that is abandoned does not bring back one that was released meanwhile', async () => {
    const registry = await open();
    const first = await registry.claim({ ...request('ada'), freshResume: 'r1' });
    const lost = { ...request('ada', 'p2'), mayTake: 'any' };
    await registry.claim(lost);
    await registry.release('ada', first.connection);
    await registry.abandon(lost);
    expect(await registry.claim({ ...request('ada'), shownResume: 'r1', mayTake: 'none' })).toEqual({ taken: true });
  });

  test.each(['before', 'after'])('an abandoned login revives no replaced one, with a release %s it', async (when) => {
    const registry = await open();
    const first = await registry.claim(request('ada'));
    const second = await registry.claim({ ...request('ada', 'p2'), mayTake: 'any' });
    const lost = { ...request('ada', 'p3'), mayTake: 'any' };
    if (when === 'after') await registry.claim(lost);
    await registry.release('ada', second.connection);
    if (when === 'before') await registry.claim(lost);
    await registry.abandon(lost);
    expect(await registry.holderOf('ada')).toBeUndefined();
    expect(await registry.refreshClaims('p1', [{ id: 'ada', connection: first.connection }])).toEqual(['ada']);
  });

  test("only the resume of an id's claim reads its note, and that claims nothing", async () => {
    const registry = await open();
    await registry.claim({ ...request('ada'), freshResume: 'r1', freshNote: 'note' });
    const notes = [registry.noteOf('ada', 'r1'), registry.noteOf('ada', 'r2'), registry.noteOf('bo', 'r1')];
    expect(await Promise.all(notes)).toEqual(['note', undefined, undefined]);
    expect(await registry.holderOf('ada')).toBe('p1');
  });

  describe('saved notes', () => {
    async function holding(options) {
      const registry = await open({ resumeGraceMs: 60_000, ...options });
      const { connection } = await registry.claim({ ...request('ada'), freshResume: 'r', freshNote: 'fresh' });
      const resuming = (proxy) => ({ ...request('ada', proxy), shownResume: 'r', mayTake: 'none' });
      return {
        registry,
        resuming,
        resume: async (proxy) => (await registry.claim(resuming(proxy))).previous.note,
        saveNotes: (note) => registry.saveNotes('p1', [{ id: 'ada', connection, note }]),
        refreshClaims: (note) => registry.refreshClaims('p1', [{ id: 'ada', connection, resume: 'r', note }]),
      };
    }

    test.each([
      ['refreshClaims', 'saveNotes', 'p1'],
      ['refreshClaims', 'saveNotes', 'p2'],
      ['saveNotes', 'refreshClaims', 'p1'],
      ['saveNotes', 'refreshClaims', 'p2'],
      ['saveNotes', 'saveNotes', 'p2'],
    ])('after %s and %s, the later note passes to %s, and on from there', async (first, second, proxy) => {
      const { registry, resume, ...writes } = await holding();
      await Promise.all([writes[first]('earlier'), writes[second]('später 1 2')]);
      await writes.refreshClaims(undefined);
      const notes = [await registry.noteOf('ada', 'r'), await resume(proxy), await resume('p3')];
      expect(notes).toEqual(Array(3).fill('später 1 2'));
    });

    test('an abandoned resume leaves the later note', async () => {
      const { registry, resuming, resume, saveNotes, refreshClaims } = await holding();
      await saveNotes('earlier');
      await refreshClaims('later');
      const lost = resuming('p2');
      await registry.claim(lost);
      await registry.abandon(lost);
      expect(await resume('p3')).toBe('later');
    });

    test('those of an earlier connection count for nothing', async () => {
      const { registry, resume, saveNotes } = await holding();
      await saveNotes('of the first login');
      await registry.claim({ ...request('ada'), freshResume: 'r', freshNote: 'of the second', mayTake: 'any' });
      await saveNotes('late');
      expect([await registry.noteOf('ada', 'r'), await resume('p2')]).toEqual(Array(2).fill('of the second'));
    });

    test('any number are saved, under any ids', async () => {
      const registry = await open({ resumeGraceMs: 60_000 });
      const ids = ['a\nb', '"', '\ud800', ...Array.from({ length: 1100 }, (_, index) => `a${index}`)];
      const claims = ids.map((id, index) => ({ id, connection: 1, resume: 'r', note: `note ${index}` }));
      await registry.refreshClaims(
        'p1',
        claims.map((claim) => ({ ...claim, note: 'first' })),
      );
      await registry.saveNotes('p1', claims);
      expect(await Promise.all(ids.map((id) => registry.noteOf(id, 'r')))).toEqual(claims.map(({ note }) => note));
    });
  });

  test('a resume dies with a fresh login or a release, and an old holder cannot revive it', async () => {
    const registry = await open();
    const resume = (shownResume) => registry.claim({ ...request('ada'), shownResume, mayTake: 'none' });
    const first = await registry.claim({ ...request('ada'), freshResume: 'r1' });
    const second = await registry.claim({ ...request('ada', 'p2'), freshResume: 'r2', mayTake: 'any' });
    expect(second.previous).toEqual({ proxy: 'p1', resumed: false });
    expect(await resume('r1')).toEqual({ taken: true });
    await registry.release('ada', second.connection);
    const stale = { id: 'ada', connection: first.connection, resume: 'r1' };
    expect(await registry.refreshClaims('p1', [stale])).toEqual(['ada']);
    expect([await resume('r1'), await resume('r2')]).toEqual([{ taken: true }, { taken: true }]);
    expect((await registry.claim(request('ada'))).previous).toBeUndefined();
  });

  test('abandoning a takeover gives the id back, with its resume', async () => {
    const registry = await open();
    const { connection } = await registry.claim({ ...request('ada'), freshResume: 'r1' });
    const takeover = { ...request('ada', 'p2'), freshResume: 'r2', mayTake: 'any' };
    await registry.claim(takeover);
    await registry.abandon(takeover);
    expect(await registry.refreshClaims('p1', [{ id: 'ada', connection }])).toEqual([]);
    expect((await registry.claim({ ...request('ada'), shownResume: 'r1' })).previous.resumed).toBe(true);
  });

  test('a keeper soon hears of a login that overtook a new claim', async () => {
    const registry = await open();
    const onLost = vi.fn();
    const keeper = new ClaimKeeper(registry, { proxy: 'p1', onLost });
    await keeper.claim('first');
    const { connection } = await keeper.claim('ada');
    await registry.claim({ ...request('ada', 'p2'), mayTake: 'any' });
    await expect.poll(() => onLost.mock.calls).toEqual([[{ id: 'ada', connection }]]);
    await keeper.stop();
  });

  test('a keeper writes a claim once, then only when asked or doubted, and hears who took it', async () => {
    const registry = await open({ resumeGraceMs: 60_000 });
    const [writes, beats] = [vi.spyOn(registry, 'refreshClaims'), vi.spyOn(registry, 'heartbeat')];
    const onLost = vi.fn();
    const keeper = new ClaimKeeper(registry, { proxy: 'p1', onLost });
    const { connection } = await keeper.claim('ada', { freshResume: 'r1' });
    await expect.poll(() => registry.claimsOf('p1')).toEqual(['ada']);
    const beaten = beats.mock.calls.length;
    await expect.poll(() => beats.mock.calls.length).toBeGreaterThan(beaten + 1);
    expect(writes).toHaveBeenCalledOnce();

    const { previous } = await registry.claim({ ...request('ada', 'p2'), shownResume: 'r1' });
    expect(previous).toEqual({ proxy: 'p1', resumed: true });
    await expect.poll(() => onLost.mock.calls).toEqual([[{ id: 'ada', connection }]]);
    expect(await registry.claimsOf('p1')).toEqual([]);
    await keeper.stop();
  });

  test('whoever is displaced by a refresh, or gets a claim back, is told to look at it', async () => {
    const registry = await open({ resumeGraceMs: 60_000 });
    await registry.refreshClaims('p1', [{ id: 'ada', connection: 1 }]);
    await registry.refreshClaims('p2', [{ id: 'ada', connection: 2 }]);
    expect(await registry.heartbeat('p1')).toEqual({ known: false, doubted: ['ada'] });
    expect(await registry.heartbeat('p1')).toEqual({ known: true, doubted: [] });
    const takeover = { ...request('ada', 'p3'), mayTake: 'any' };
    await registry.claim(takeover);
    expect((await registry.heartbeat('p2')).doubted).toEqual(['ada']);
    await registry.abandon(takeover);
    expect((await registry.heartbeat('p2')).doubted).toEqual(['ada']);
  });

  test("a dead proxy's claims are swept away, and a living one's stay though it does not sweep", async () => {
    const registry = await open({ claimTtlMs: 100, resumeGraceMs: 600_000 });
    const ids = Array.from({ length: 600 }, (_, i) => `a${i}`);
    await registry.heartbeat('alive');
    await registry.refreshClaims('alive', [{ id: 'ada', connection: 1 }]);
    await registry.refreshClaims(
      'dead',
      ids.map((id) => ({ id, connection: 1 })),
    );
    expect((await registry.claimsOf('dead')).sort()).toEqual(ids.sort());
    for (const proxy of ['alive', 'dead']) await registry.sweepClaims(proxy);
    await expect.poll(() => registry.sweepClaims('p1').then(() => registry.claimsOf('dead'))).toEqual([]);
    const holders = async () => new Set(await Promise.all(ids.map((id) => registry.holderOf(id))));
    await expect.poll(holders).toEqual(new Set([undefined]));
    expect(await registry.holderOf('ada')).toBe('alive');
  });

  test('a ban refuses every claim until it is lifted', async () => {
    const registry = await open();
    expect(await registry.ban('{ada}', 600_000, 'why')).toBe(true);
    expect(await registry.claim({ ...request('{ada}'), mayTake: 'any' })).toEqual({ taken: true, banned: 'why' });
    expect(await registry.banOf('{ada}')).toBe('why');
    await registry.unban('{ada}');
    expect(await registry.banOf('{ada}')).toBeUndefined();
    expect((await registry.claim(request('{ada}'))).taken).toBe(false);
  });

  test('any text is an id of its own', async () => {
    const registry = await open();
    const ids = ['a', 'A', '"a"', 'a:b', '*', '{a}', '__proto__', 'é😀', '\0', '\r\n', '\ud800', '\ud801', '\ufffd'];
    for (const id of ids) expect((await registry.claim(request(id))).taken, id).toBe(false);
    const stale = ids.map((id) => ({ id, connection: 1 }));
    expect(await registry.refreshClaims('p2', stale)).toEqual(ids);
  });

  test("a silent proxy's claims are free after the grace, and those of one with a heartbeat are not", async () => {
    const registry = await open({ memberTtlMs: 100, resumeGraceMs: OUTLASTS_A_STALL_MS });
    const keeper = new ClaimKeeper(registry, { proxy: 'alive', onLost: expect.unreachable });
    const { connection } = await keeper.claim('bo');
    await vi.waitUntil(async () => (await registry.claimsOf('alive')).length > 0, 10_000);
    const claimedAt = performance.now();
    await registry.claim(request('ada', 'silent'));
    await expect.poll(() => registry.claim(request('ada'))).toMatchObject({ taken: false });
    expect(performance.now() - claimedAt).toBeGreaterThan(OUTLASTS_A_STALL_MS - 10);
    expect(await registry.claim(request('bo'))).toEqual({ taken: true });
    expect(keeper.holds('bo', connection)).toBe(true);
    await keeper.stop();
  });

  test('a refresh recreates claims, over several batches, and the later connection wins', async () => {
    const registry = await open();
    const claims = Array.from({ length: 1200 }, (_, i) => ({ id: `a${i}`, connection: 10 + i }));
    await registry.claim(request('a1100', 'p2'));
    await registry.refreshClaims('p2', [{ id: 'a5', connection: 1 }]);
    expect(await registry.refreshClaims('p1', claims)).toEqual(['a1100']);
    expect(await registry.refreshClaims('p2', [{ id: 'a5', connection: 1 }])).toEqual(['a5']);
    expect(await registry.claim(request('a1199', 'p2'))).toEqual({ taken: true });
  });

  test('a keeper keeps its claims from lapsing, and frees them when it stops', async () => {
    const registry = await open({ claimTtlMs: OUTLASTS_A_STALL_MS, resumeGraceMs: 60_000 });
    const keeper = new ClaimKeeper(registry, { proxy: 'p1', onLost: expect.unreachable });
    await keeper.claim('kept');
    await registry.claim(request('forgotten'));
    await expect.poll(() => registry.claim(request('forgotten', 'p2'))).toMatchObject({ taken: false });
    expect(await registry.claim(request('kept', 'p2'))).toEqual({ taken: true });
    await keeper.stop();
    expect((await registry.claim(request('kept', 'p2'))).taken).toBe(false);
  });

  test('an id that a keeper releases can be claimed again at once', async () => {
    const keeper = new ClaimKeeper(await open(), { proxy: 'p1', onLost: expect.unreachable });
    const { connection } = await keeper.claim('ada');
    expect(await keeper.claim('ada')).toEqual({ taken: true });
    keeper.release('ada', connection);
    expect((await keeper.claim('ada')).connection).toBeGreaterThan(connection);
    await keeper.stop();
  });
}

describe('in memory', () =>
  behavesAsARegistry((options) => new MemoryRegistry({ clock: SYSTEM_CLOCK, resumeGraceMs: 0, ...options })));

describe.skipIf(noRedis)('in Redis', () => {
  behavesAsARegistry(openRedis);

  test("saved notes go with their claims, and last as long as their proxy's heartbeat", async () => {
    const world = randomUUID();
    const [registry, raw, key] = [
      await openRedis({ world, claimTtlMs: 2 * OUTLASTS_A_STALL_MS }),
      new Redis(redis.url),
      keyIn(world, 'notes', 'p1'),
    ];
    onTestFinished(() => raw.disconnect());
    const claims = ['stays', 'returns', 'leaves', 'is taken'].map((id) => ({ id, connection: 1, note: 'note' }));
    await registry.refreshClaims('p1', claims);
    await registry.saveNotes('p1', claims);
    for (const id of ['returns', 'leaves']) await registry.release(id, 1);
    await registry.claim({ ...request('is taken', 'p2'), mayTake: 'any' });
    await registry.refreshClaims('p1', claims.slice(3));
    await registry.saveNotes('p1', [{ id: 'returns', connection: 2, note: 'note' }]);
    expect((await raw.hkeys(key)).sort()).toEqual(['"returns"', '"stays"']);
    expect(await raw.pttl(key)).toBeGreaterThan(0);

    await raw.persist(key);
    const renewed = () => registry.heartbeat('p1').then(() => raw.pttl(key));
    await expect.poll(renewed, { timeout: 20_000 }).toBeGreaterThan(0);
  });

  test('a proxy resumes its own avatar though its saved notes cannot be read', async () => {
    const world = randomUUID();
    const [registry, raw] = [await openRedis({ world, log: { info() {}, warn() {} } }), new Redis(redis.url)];
    onTestFinished(() => raw.disconnect());
    const { connection } = await registry.claim({ ...request('ada'), freshResume: 'r' });
    await registry.saveNotes('p1', [{ id: 'ada', connection, note: 'note' }]);
    await raw.set(keyIn(world, 'notes', 'p1'), 'no hash');
    expect(await registry.claim({ ...request('ada'), shownResume: 'r' })).toMatchObject({
      previous: { resumed: true },
    });
  });

  test('worlds are apart, whatever their names', async () => {
    const world = randomUUID();
    const [one, other] = [await openRedis({ world }), await openRedis({ world: `${world}:online` })];
    await one.announce('proxy', proxy('p1'));
    for (const id of ['ada', 'online:ada']) await one.claim(request(id));
    expect(await other.members('proxy')).toEqual([]);
    expect((await other.claim(request('ada'))).taken).toBe(false);
  });
});

describe.skipIf(lacksPrivateRedis())('in Redis Cluster', () => {
  let cluster;
  beforeAll(async () => {
    cluster = await PrivateCluster.start();
  }, 90_000);
  afterAll(() => cluster?.stop());

  behavesAsARegistry((options) => openRedis({ ...cluster.access, world: `{${randomUUID()}}`, ...options }));

  /** Starts to migrate the slot of a key, and leaves it so until the test ends. */
  async function migrate(pattern) {
    const keys = await cluster.keys(pattern);
    const owner = keys.findIndex((found) => found.length > 0);
    const [from, to] = [owner, (owner + 1) % keys.length].map((index) => cluster.client(cluster.primaries[index]));
    const slot = await from.cluster('KEYSLOT', keys[owner][0]);
    await from.cluster('SETSLOT', slot, 'MIGRATING', await to.cluster('MYID'));
    onTestFinished(() => from.cluster('SETSLOT', slot, 'STABLE'));
  }

  test("a proxy's heartbeats and notes are taken while its slot migrates", async () => {
    const registry = await openRedis({ ...cluster.access, resumeGraceMs: 60_000 });
    await registry.heartbeat('migrating');
    await registry.saveNotes('migrating', [{ id: 'ada', connection: 1, note: 'note' }]);
    await registry.release('ada', 1);
    await migrate('*pulse:"migrating"');
    expect(await registry.heartbeat('migrating')).toEqual({ known: true, doubted: [] });
    await expect(registry.saveNotes('migrating', [{ id: 'bo', connection: 2, note: 'note' }])).resolves.toBeUndefined();
  });

  test('a ban is renewed while its slot migrates', async () => {
    const registry = await openRedis(cluster.access);
    await registry.ban('migrating', 60_000, 'first');
    await migrate('*ban:"migrating"');
    await registry.ban('migrating', 60_000, 'second');
    expect(await registry.banOf('migrating')).toBe('second');
  });
});
