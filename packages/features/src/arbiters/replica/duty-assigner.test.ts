import { expect, test, vi } from 'vitest';
import { SYSTEM_CLOCK } from '../../../../runtime/src/process/system-clock.ts';
import { MemoryDutyLedger } from '../store/memory-duty-ledger.ts';
import { DutyAssigner } from './duty-assigner.ts';
import { Pool } from './pool.ts';

/** A replica that knows one judge, and lets an avatar have one duty. */
function replica(ledger = new MemoryDutyLedger(SYSTEM_CLOCK)) {
  const pool = new Pool('plane', SYSTEM_CLOCK, Math.random);
  const assigner = new DutyAssigner(SYSTEM_CLOCK, ledger, pool, 1, () => {});
  const offer = (used) =>
    pool.offer('proxy', [{ id: 'judge', x: 0, y: 0, capacity: 4, used, roaming: false, own: true }]);
  offer(0);
  return {
    ledger,
    offer,
    used: () => pool.entries.get('judge').used,
    request: (duty, by) =>
      assigner.request({ duty, parties: [by], policy: 'fittest', x: 1, y: 1, ttlMs: 60_000, refusal: '' }),
    release: (duty, by) => assigner.end({ duty, by, declined: false }),
  };
}

const GIVEN = { arbiter: 'judge', code: '' };

test('a busy arbiter gets back the room of duties that another replica has ended', async () => {
  const giver = replica();
  const ender = replica(giver.ledger);
  for (let turn = 0; turn < 8; turn++) {
    expect(await giver.request(`duty ${turn}`, 'ada')).toEqual(GIVEN);
    await ender.release(`duty ${turn}`, 'ada');
    giver.offer(0);
  }
  expect(giver.used()).toBe(0);
});

test('a reservation outlasts an offer, counts once, and is undone if the ledger fails', async () => {
  const { ledger, offer, used, request } = replica();
  const asked = request('first', 'ada');
  offer(0);
  expect(used()).toBe(1);
  await asked;
  offer(1);
  expect(used()).toBe(1);
  vi.spyOn(ledger, 'swap').mockRejectedValue(new Error('down'));
  await expect(request('second', 'bo')).rejects.toThrow('down');
  expect(used()).toBe(1);
});

test('a release makes room for the request right behind it, on any replica', async () => {
  const here = replica();
  await here.request('first', 'ada');
  const swap = vi.spyOn(here.ledger, 'swap');
  void here.release('first', 'ada');
  expect(await here.request('second', 'ada')).toEqual(GIVEN);
  expect(swap).toHaveBeenCalledTimes(2);

  const overtaking = here.request('third', 'ada');
  await replica(here.ledger).release('second', 'ada');
  expect(await overtaking).toEqual(GIVEN);
});
