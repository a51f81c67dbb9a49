import { Section, ServerDecoder } from '@kiwano/protocol';
import { expect, test } from 'vitest';
import { bareSessions } from '../../../../../test/support/envelopes.ts';
import { SYSTEM_CLOCK } from '../../../../runtime/src/process/system-clock.ts';
import { Members } from './members.ts';

test('one who missed the end of its last duty in a stall is told when it has caught up', () => {
  const decoder = new ServerDecoder();
  const told = [];
  const outlet = { queuedBytes: 0, unixMs: 0, close() {}, write: (records) => told.push(...decoder.decode(records)) };
  const sessions = bareSessions('proxy', { resumeGraceMs: 0 }, { toShard() {}, route() {} });
  const session = sessions.add({ id: 'ada', connection: 1, pose: { x: 0, y: 0 }, state: new Uint8Array(0), outlet });
  const showView = () => session.delivery.update(Uint8Array.of(Section.reset), 0, 1, 0, 0);
  const members = new Members(SYSTEM_CLOCK, () => ({
    id: 'ada',
    capacity: 0,
    generation: () => session.delivery.generation,
    tell: (record) => sessions.reply(session, record),
  }));
  const tend = (nowMs) => {
    sessions.flush(nowMs);
    members.expire();
    members.reconcile(['ada'], [], performance.now(), 'replica');
    members.expire();
  };
  const news = { duty: 'duel', revision: 1, arbiter: 'judge', parties: ['ada'], reason: '', by: '' };
  showView();
  members.hear(news, 'replica');
  session.delivery.flush();

  outlet.queuedBytes = 1e9;
  members.hear({ ...news, reason: 'expired' }, 'replica');
  tend(1000);
  outlet.queuedBytes = 0;
  tend(2000);
  showView();
  tend(3000);
  expect(told.filter(({ type }) => type !== 'update')).toMatchObject([
    { type: 'arbiter.duty' },
    { type: 'arbiter.duties', duties: [] },
  ]);
  expect(members.byId.size).toBe(0);
});
