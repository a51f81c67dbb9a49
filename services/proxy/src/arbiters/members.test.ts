import { Section, ServerDecoder } from '@kiwano/protocol';
import { Relay } from '@kiwano/relay';
import { expect, test } from 'vitest';
import { Members } from './members.ts';
import { personOf } from './people.ts';

test('one who missed the end of its last duty in a stall is told when it has caught up', () => {
  const decoder = new ServerDecoder();
  const told = [];
  const outlet = { queuedBytes: 0, unixMs: 0, close() {}, write: (records) => told.push(...decoder.decode(records)) };
  const relay = new Relay('proxy', { tickHz: 10, resumeGraceMs: 0 }, { toShard() {}, route() {}, released() {} });
  const session = relay.admit({ id: 'ada', connection: 1, pose: { x: 0, y: 0 }, state: new Uint8Array(0), outlet });
  const showView = () => session.delivery.update(Uint8Array.of(Section.reset), 0, 1, 0, 0);
  const members = new Members(() => personOf(relay, { session, capacity: 0 }));
  const tend = (nowMs) => {
    relay.flush(nowMs);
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
