import assert from 'node:assert/strict';
import {
  ByteWriter,
  DecodeError,
  encodeJson,
  objectEntry,
  objectsRecord,
  ServerDecoder,
  ServerRecord,
} from '@kiwano/protocol';
import { ReferenceEncoder } from '@kiwano/protocol/testing';
import type { Dice } from '../fault-sim/dice.ts';
import { mutate, randomBytes, someJson, somePose, someText, type Target, times } from './inputs.ts';

/** The frames of a connection whose view fills and then changes in every way. Half of the connections have times, and half differences. */
function validFrames(dice: Dice): Uint8Array[] {
  const timed = dice.chance(0.5);
  const timing = () =>
    timed && { time: 1_800_000_000_100 - 4 * dice.integer(0, 127), ...(dice.chance(0.3) && { jump: true }) };
  const lasting = someText(dice);
  const someState = () =>
    dice.chance(0.5) ? someJson(dice, 1) : [dice.integer(0, 20), lasting, someText(dice), lasting];
  const neighbor = (id) => ({ id, ...somePose(dice), state: someState() });
  const ids = times(dice.integer(3, 6), (index) => `${index}${someText(dice)}`);
  const [gone, ...stay] = ids;
  const some = () => stay.filter((_, index) => index === 0 || dice.chance(0.5));
  const change = () => ({
    type: 'update',
    time: 1_800_000_000_100,
    leave: [gone],
    enter: [neighbor('new')],
    move: some().map((id) => ({ id, ...somePose(dice), ...timing() })),
    state: some().map((id) => ({ id, state: dice.chance(0.3) ? someJson(dice) : someState() })),
    hop: some().map((id) => ({ id, hop: dice.integer(1, 7) })),
    trusted: some().map((id) => ({ id, trusted: someJson(dice) })),
  });
  const next = dice.pick([
    change,
    change,
    () => ({ type: 'message', from: gone, data: someJson(dice) }),
    () => ({ type: 'message', from: gone, data: someJson(dice), group: someText(dice) }),
    () => ({ type: 'presence', group: someText(dice), reset: true, online: stay }),
    () => ({ type: 'neighbors', ref: 1, neighbors: stay.map(neighbor) }),
    () => ({ type: 'error', code: 'bad_message', message: someText(dice) }),
    () => ({ type: 'ack', ref: someText(dice) }),
  ]);
  const encoder = new ReferenceEncoder();
  const welcome = encoder.encode({ type: 'welcome', ...(timed && { times: true }), differences: dice.chance(0.5) });
  const first = { type: 'update', time: 1_800_000_000_000, reset: true, enter: ids.map(neighbor) };
  if (dice.chance(0.15)) {
    const entry = (id) =>
      objectEntry({
        id,
        x: -5,
        y: 9e8,
        state: encodeJson(someJson(dice)),
        version: 18e14,
        readOnly: true,
        expiresAt: 7,
      });
    return [welcome, encoder.encode(first), objectsRecord(first.time, false, [gone], stay.map(entry))];
  }
  return [welcome, ...[first, next()].map((message) => encoder.encode(message))];
}

function decode(frames: Uint8Array[], show): boolean {
  const decoder = new ServerDecoder();
  try {
    for (const frame of frames) {
      show(frame);
      const messages = decoder.decode(frame);
      // Every entry costs a byte at least, whatever count the frame claims.
      const entries = messages.flatMap((message) => Object.values(message).filter(Array.isArray)).flat();
      assert(messages.length + entries.length <= frame.length, 'there are more entries than bytes');
    }
    return true;
  } catch (error) {
    if (error instanceof DecodeError) return false;
    throw error;
  }
}

export const SERVER_TARGETS: Target[] = [
  {
    name: 'server frames, mutated',
    run(dice, show) {
      const frames = validFrames(dice);
      const at = dice.integer(1, 2);
      const frame = frames[at];
      // Most changes would only make the record's length wrong, so half of them get a true one.
      const payload = mutate(dice, frame.subarray(frame[1] < 128 ? 2 : 3));
      frames[at] = dice.chance(0.5) ? record(frame[0], payload) : mutate(dice, frame);
      return decode(frames, show);
    },
  },
  {
    name: 'server frames, random bytes',
    run(dice, show) {
      const bytes = randomBytes(dice, 40);
      return decode(
        [
          ...validFrames(dice).slice(0, 2),
          dice.chance(0.7) ? record(dice.integer(1, Object.keys(ServerRecord).length + 2), bytes) : bytes,
        ],
        show,
      );
    },
  },
];

function record(type: number, payload: Uint8Array): Uint8Array {
  const out = new ByteWriter();
  out.byte(type);
  out.sized(payload);
  return out.take();
}
