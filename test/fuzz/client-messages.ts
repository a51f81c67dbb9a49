import assert from 'node:assert/strict';
import { ClientFrame, encodeClientMessage, LIMITS, parseClientMessage } from '@kiwano/protocol';
import type { Dice } from '../fault-sim/dice.ts';
import {
  mutate,
  randomBytes,
  someCoordinate,
  someJson,
  somePose,
  someText,
  someTiming,
  type Target,
  times,
} from './inputs.ts';

const FIELDS =
  'type ref id x y z heading state data to token resume group place area featured time jump times differences lat lng __proto__ constructor toJSON'.split(
    ' ',
  );

/** As JSON text, since some of these cannot be written from a value. */
export const ODD_VALUES = [
  ...'1e999 -1e999 -0 1e-999 100000000.01 9007199254740993 null true "3" "" [] {} [1e999] NaN'.split(' '),
  ...['"\\ud800"', '"\\u0000"', '"move"', '"join"', '"toString"', '{"__proto__":{"x":1}}', '{"toJSON":1}'],
  ...[64, 65, 1022, 1023, 8190, 8191, 70_000].map((length) => JSON.stringify('a'.repeat(length))),
  ...[32, 33, 10_000].map((depth) => '['.repeat(depth) + ']'.repeat(depth)),
];

export function validMessage(dice: Dice) {
  const maybe = (name, value) => dice.chance(0.4) && { [name]: value };
  const bodies = [
    () => ({ type: 'join', ...somePose(dice), ...maybe('id', someText(dice)), ...maybe('state', someJson(dice)) }),
    () => ({ type: 'join', ...somePose(dice), token: someText(dice), ...maybe('resume', someText(dice)) }),
    () => ({ type: 'move', ...somePose(dice) }),
    () => ({ type: 'move', ...somePose(dice), ...someTiming(dice) }),
    () => ({ type: 'state', state: someJson(dice) }),
    () => ({ type: 'send', data: someJson(dice), ...maybe('to', someText(dice)) }),
    () => ({ type: 'join', ...somePose(dice), featured: dice.chance(0.5) }),
    () => ({ type: 'send', data: someJson(dice), group: someText(dice) }),
    () => ({ type: 'send', data: 1, place: { x: someCoordinate(dice), y: 0, radius: dice.integer(1, 1e9) } }),
    () => ({ type: 'presence', group: someText(dice) }),
    () => ({ type: dice.pick(['neighbors', 'leave']) }),
  ];
  return { ...dice.pick(bodies)(), ...maybe('ref', dice.chance(0.5) ? dice.integer(0, 1e6) : someText(dice)) };
}

export function assertTiming({ time = 0, jump = true }) {
  assert(Number.isFinite(time) && time >= 0, `${time} passed as a time`);
  assert.equal(jump, true);
}

/** A short refusal on one line, or a message that is safe to pass on. */
function read(frame: Uint8Array, binary: boolean, show) {
  show(frame, { binary });
  const parsed = parseClientMessage(frame, binary);
  if ('problem' in parsed) {
    assert.match(parsed.problem, /^.{1,300}$/);
    return parsed;
  }
  const { message } = parsed;
  assert.equal(Object.getPrototypeOf(message), Object.prototype);
  const placed = message.type === 'join' || message.type === 'move';
  for (const value of placed ? [message.x, message.y, message.z ?? 0, message.heading ?? 0] : []) {
    assert(typeof value === 'number' && Math.abs(value) <= LIMITS.coordinate, `${value} passed as a coordinate`);
  }
  assertTiming(message);
  assert(Buffer.byteLength(JSON.stringify(message.state ?? null)) <= LIMITS.stateBytes, 'a large state passed');
  assert(Buffer.byteLength(JSON.stringify(message.data ?? null)) <= LIMITS.dataBytes, 'large data passed');
  return parsed;
}

export const CLIENT_TARGETS: Target[] = [
  {
    name: 'client messages, valid',
    run(dice, show) {
      const message = validMessage(dice);
      assert.deepEqual(read(Buffer.from(JSON.stringify(message)), false, show), { message });
      assert.deepEqual(read(encodeClientMessage(message), true, show), { message });
      return true;
    },
  },
  {
    name: 'client messages, odd fields',
    run(dice, show) {
      // A repeated key replaces the earlier one.
      const odd = times(dice.integer(1, 2), () => `,"${dice.pick(FIELDS)}":${dice.pick(ODD_VALUES)}`);
      const text = Buffer.from(`${JSON.stringify(validMessage(dice)).slice(0, -1)}${odd.join('')}}`);
      const json = read(text, false, show);
      const binary = read(Buffer.concat([Buffer.from([ClientFrame.json]), text]), true, show);
      // A binary frame is one byte longer, which the refusal of an oversized one says.
      if (text.length < LIMITS.frameBytes) assert.deepEqual(binary, json);
      return 'message' in json;
    },
  },
  {
    name: 'client messages, mutated JSON',
    run: (dice, show) => 'message' in read(mutate(dice, Buffer.from(JSON.stringify(validMessage(dice)))), false, show),
  },
  {
    name: 'client messages, mutated binary',
    run: (dice, show) => 'message' in read(mutate(dice, encodeClientMessage(validMessage(dice))), true, show),
  },
  {
    name: 'client messages, random bytes',
    run: (dice, show) => 'message' in read(randomBytes(dice, 24), dice.chance(0.8), show),
  },
];
