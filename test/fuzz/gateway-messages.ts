import assert from 'node:assert/strict';
import { checkId, encodeClientMessage, LIMITS, parseGatewayMessage } from '@kiwano/protocol';
import type { Dice } from '../fault-sim/dice.ts';
import { assertTiming, ODD_VALUES, validMessage } from './client-messages.ts';
import { mutate, somePose, someText, someTiming, type Target, times } from './inputs.ts';

const FIELDS =
  'type ref avatar moves id x y z heading state groups group featured place area time jump __proto__'.split(' ');

function gatewayMessage(dice: Dice) {
  const avatar = () => dice.integer(0, dice.pick([9, 2 ** 31 - 1]));
  return dice.pick([
    () => ({ ...validMessage(dice), avatar: avatar() }),
    () => ({ type: 'join', avatar: avatar(), ...somePose(dice), groups: [someText(dice)] }),
    () => ({
      type: 'moves',
      moves: times(dice.integer(0, 5), () => ({ avatar: avatar(), ...somePose(dice), ...someTiming(dice) })),
    }),
    () =>
      dice.pick([
        { type: 'view', avatar: avatar() },
        { type: 'viewers', id: someText(dice), ref: 1 },
      ]),
  ])();
}

/** A short refusal on one line, or a message that is safe to pass on. */
function read(frame: Uint8Array, binary: boolean, show) {
  show(frame, { binary });
  const parsed = parseGatewayMessage(frame, binary);
  if ('problem' in parsed) {
    assert.match(parsed.problem, /^.{1,300}$/);
    return undefined;
  }
  const { message } = parsed;
  const poses = message.type === 'moves' ? message.moves : ['join', 'move'].includes(message.type) ? [message] : [];
  for (const { avatar, x, y, z = 0, heading = 0 } of poses) {
    assert(Number.isInteger(avatar) && avatar >= 0 && avatar < 2 ** 31, `${avatar} passed as an avatar`);
    for (const value of [x, y, z, heading])
      assert(typeof value === 'number' && Math.abs(value) <= LIMITS.coordinate, `${value} passed as a coordinate`);
  }
  poses.forEach(assertTiming);
  for (const name of message.groups ?? []) assert.equal(checkId(name, LIMITS), undefined);
  return message;
}

export const GATEWAY_TARGETS: Target[] = [
  {
    name: 'gateway messages, valid',
    run(dice, show) {
      const message = gatewayMessage(dice);
      assert.deepEqual(read(Buffer.from(JSON.stringify(message)), false, show), message);
      assert.deepEqual(read(encodeClientMessage(message), true, show), message);
      return true;
    },
  },
  {
    name: 'gateway messages, odd fields',
    run(dice, show) {
      // At the end of the message, or of its first move.
      const odd = `,"${dice.pick(FIELDS)}":${dice.pick(ODD_VALUES)}}`;
      const text = JSON.stringify(gatewayMessage(dice)).replace(dice.pick([/}$/, /}/]), () => odd);
      return read(Buffer.from(text), false, show) !== undefined;
    },
  },
  {
    name: 'gateway messages, mutated binary',
    run: (dice, show) => read(mutate(dice, encodeClientMessage(gatewayMessage(dice))), true, show) !== undefined,
  },
];
