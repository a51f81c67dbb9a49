import { seededRandom } from '@kiwano/loadgen/models';
import { ByteWriter, encodeJson, replyRecord, ServerDecoder, ServerRecord } from '@kiwano/protocol';
import { FrameKind, PackedReader } from '@kiwano/rpc/messages';
import { expect, test } from 'vitest';
import { crowdOf, inStrips } from './staging.ts';

const COUNT = 60;

/** Each client's updates in order, as a proxy would deliver them. */
function clients(differences: boolean) {
  const frames = Array.from({ length: COUNT }, () => []);
  const onBatch = (batch) => {
    for (const frame = new PackedReader(batch.frames); frame.next(); )
      if (frame.kind === FrameKind.update) frames[frame.session][frame.sequence] = frame.payload();
  };
  const read = (payloads) => {
    const out = new ByteWriter();
    out.raw(replyRecord({ type: 'welcome', differences }));
    for (const payload of payloads.filter(Boolean)) {
      out.byte(ServerRecord.update);
      out.sized(Buffer.concat([Uint8Array.of(0), payload]));
    }
    return { bytes: out.length, updates: new ServerDecoder().decode(out.view()).slice(1) };
  };
  return { onBatch, read: () => frames.map(read) };
}

/** Walks, teleports, resets and transfers, while states and `trusted` change up to three times in a tick. */
function play(seed: number, settings, differences: boolean) {
  const random = seededRandom(seed);
  const below = (count) => Math.floor(random() * count);
  let changes = 0;
  const someJson = () =>
    random() < 0.1
      ? new Uint8Array(0)
      : encodeJson({
          hp: below(3),
          name: 'Åsa the Bold, of the North',
          change: changes++,
          mood: '😀😁'.repeat(below(2)),
        });
  const crowd = crowdOf('uniform', COUNT, seed).map((avatar) => ({ ...avatar, differences, state: someJson() }));
  const { onBatch, read } = clients(differences);
  const lockstep = inStrips(crowd, [40, 12, 8], { settings, onBatch });
  const stride = (crowd.at(-1).x - crowd[0].x) / 20;
  for (let tick = 0; tick < 30; tick++) {
    for (const [index, { x, y }] of lockstep.avatars.entries()) {
      const to = random() < 0.01 ? crowd[below(COUNT)] : { x, y };
      const [dx, dy] = [random(), random()].map((share) => Math.round(stride * (share - 0.5)));
      if (random() < 0.3) lockstep.move(index, to.x + dx, to.y + dy);
      for (let left = random() < 0.2 ? 1 + below(3) : 0; left > 0; left--) {
        const state = someJson();
        if (random() < 0.7) lockstep.setState(index, state);
        else lockstep.patch(index, { trusted: state.length > 0 ? state : undefined });
      }
      if (random() < 0.005) lockstep.reset(index);
    }
    if (settings.hopHz) lockstep.beat(50);
    lockstep.tick();
  }
  expect(lockstep.transfers()).toBeGreaterThan(10);
  return read();
}

/** What the game holds of `state` and `trusted` after each update. */
function history({ updates }) {
  const view = new Map();
  let after = '[]';
  return updates.flatMap(({ reset, leave = [], enter = [], state = [], trusted = [] }) => {
    const before = after;
    if (reset) view.clear();
    for (const id of leave) view.delete(id);
    for (const entry of enter) view.set(entry.id, { state: entry.state, trusted: null });
    for (const { id, ...change } of [...state, ...trusted]) Object.assign(view.get(id), change);
    after = JSON.stringify([...view]);
    return after === before ? [] : after;
  });
}

test.each([
  [1, {}],
  [2, { lingerMs: 0 }],
  [3, { hopHz: [20, 5, 2] }],
])('clients that take differences see what the others see, in fewer bytes: seed %i, %o', (seed, settings) => {
  const [whole, asked] = [false, true].map((differences) => play(seed, { k: 2, ...settings }, differences));
  expect(asked.map(history)).toEqual(whole.map(history));
  const bytesOf = (all) => all.reduce((sum, { bytes }) => sum + bytes, 0);
  expect(bytesOf(asked)).toBeLessThan(0.8 * bytesOf(whole));
});
