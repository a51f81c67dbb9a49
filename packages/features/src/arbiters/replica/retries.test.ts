import { randomUUID } from 'node:crypto';
import { lacksRedis, startRedis } from '@kiwano/registry/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { SYSTEM_CLOCK } from '../../../../runtime/src/process/system-clock.ts';
import { MemoryDutyLedger } from '../store/memory-duty-ledger.ts';
import { RedisDutyLedger } from '../store/redis-duty-ledger.ts';
import { DutyAssigner } from './duty-assigner.ts';
import { Pool } from './pool.ts';

async function redisLedger() {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  const ledger = new RedisDutyLedger({ url: redis.url, world: randomUUID(), log: console });
  onTestFinished(() => ledger.close());
  await vi.waitFor(() => ledger.get('any'), 10_000);
  return ledger;
}

/** A replica that knows one judge, who takes one duty and is said to have `used`. */
function replica(ledger, used) {
  const pool = new Pool('plane', SYSTEM_CLOCK, Math.random);
  pool.offer('proxy', [{ id: 'judge', x: 0, y: 0, capacity: 1, used, roaming: false, own: true }]);
  const news = [];
  const assigner = new DutyAssigner(SYSTEM_CLOCK, ledger, pool, 4, (each) => news.push(each));
  const facts = { duty: 'duel', parties: ['ada'], policy: 'fittest', x: 1, y: 1, ttlMs: 60_000 };
  return { assigner, news, request: (refusal = '') => assigner.request({ ...facts, refusal }) };
}

const GIVEN = { arbiter: 'judge', code: '' };
const REFUSED = { arbiter: '', code: 'no_arbiter' };

function decidesOnce(open) {
  test('a duty that a lost replica gave is not refused for lack of the capacity that it took', async () => {
    const ledger = await open();
    await replica(ledger, 0).request();
    const second = replica(ledger, 1);
    expect(await second.request()).toEqual(GIVEN);
    expect(second.news).toMatchObject([{ duty: 'duel', arbiter: 'judge' }]);
    expect(await second.request('not_neighbor')).toEqual(GIVEN);
  });

  test('a replica that wakes late cannot give a duty that another has refused', async () => {
    const ledger = await open();
    expect(await replica(ledger, 1).request()).toEqual(REFUSED);
    expect(await replica(ledger, 0).request()).toEqual(REFUSED);
    expect(await ledger.get('duel')).toBe('');
  });

  test('a late try does not bring back a duty that has ended', async () => {
    const ledger = await open();
    const { assigner, request } = replica(ledger, 0);
    await request();
    await assigner.end({ duty: 'duel', by: 'judge', declined: false });
    expect(await request()).toEqual(GIVEN);
    expect(await ledger.get('duel')).toBe('');
  });
}

describe('in memory', () => decidesOnce(() => new MemoryDutyLedger(SYSTEM_CLOCK)));
describe.skipIf(await lacksRedis())('in Redis', () => decidesOnce(redisLedger));
