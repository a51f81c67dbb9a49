import { ByteWriter } from '@kiwano/protocol';
import { FrameBatch, FrameKind, writeHeader } from '@kiwano/rpc/messages';
import { expect, test } from 'vitest';
import { bareSessions } from '../../../../test/support/envelopes.ts';

test('an avatar that a shard hands over just before it is lost is inserted again at once, where it now stands', () => {
  const inserts = [];
  const toShard = (shard, batch) =>
    inserts.push(...batch.inserts.map(({ record }) => [shard, record.insertion, record.x]));
  const sessions = bareSessions(
    'proxy',
    { tickHz: 10, resumeGraceMs: 10_000 },
    { toShard, route: (ticket) => sessions.routed(ticket, ['old']) },
  );
  const status = { hosted: 1, leaving: false, x: 0, y: 0, busy: 0, lateForMs: 0, adjacentZones: 0 };
  for (const shard of ['old', 'new']) {
    sessions.links.up(shard);
    sessions.fromShard(shard, { ...FrameBatch.decode(new Uint8Array(0)), status }, 0);
  }
  const outlet = { write() {}, close() {}, queuedBytes: 0, unixMs: 0 };
  const session = sessions.add({ id: 'ada', connection: 1, pose: { x: 0, y: 0 }, state: new Uint8Array(0), outlet });
  sessions.flush(0);

  const frames = new ByteWriter();
  writeHeader(frames, session.key, 0, 1, FrameKind.handover, 3);
  frames.raw(new TextEncoder().encode('new'));
  sessions.fromShard('old', { ...FrameBatch.decode(new Uint8Array(0)), status, frames: frames.take() }, 100);
  sessions.move(session, { x: 5, y: 0 });
  sessions.links.lose('old');
  sessions.flush(110);
  expect(inserts).toEqual([
    ['old', 0, 0],
    ['new', 1, 500],
  ]);
});
