import assert from 'node:assert/strict';
import { encodeClientMessage, LIMITS, parseClientMessage, parseGatewayMessage } from '@kiwano/protocol';
import type { Dice } from '../fault-sim/dice.ts';
import { ODD_VALUES } from './client-messages.ts';
import { mutate, type Target } from './inputs.ts';

const FIELDS = 'x y lat lng radius area place minX maxY minLat minLng maxLat maxLng'.split(' ');
const ODD = [...ODD_VALUES, '0', '-1', '90.0000001', '-180.0000001', '1000000001'];

/** The bounds are in steps, and `scale` turns those into the public form. */
const WORLDS = [
  { limits: LIMITS, bounds: [1e10, 1e10], scale: 100, point: ['x', 'y'], area: ['minX', 'minY', 'maxX', 'maxY'] },
  {
    limits: { ...LIMITS, geometry: 'sphere' },
    bounds: [18e8, 9e8],
    scale: 1e7,
    point: ['lng', 'lat'],
    area: ['minLng', 'minLat', 'maxLng', 'maxLat'],
  },
];

/** A message with a position, a place or an area, as it is sent and as the fleet should get it. */
function someCase(dice: Dice) {
  const world = dice.pick(WORLDS);
  const gateway = dice.chance(0.5);
  const steps = (axis) => {
    const most = world.bounds[axis];
    return dice.chance(0.2) ? dice.pick([-most, 0, most]) : dice.integer(-most, most);
  };
  const [xs, ys] = [0, 1].map((axis) => [steps(axis), steps(axis)].sort((a, b) => a - b));
  if (world.limits.geometry === 'sphere' && dice.chance(0.5)) xs.reverse();
  const avatar = gateway && { avatar: 1 };
  const body = dice.pick([
    (point) => ({ type: 'join', ...point, ...avatar }),
    (point) => (gateway ? { type: 'moves', moves: [{ ...point, ...avatar, z: 2 }] } : { type: 'move', ...point, z: 2 }),
    (point) => ({ type: 'send', data: 1, place: { ...point, radius: 5 }, ...avatar }),
    (_, area) => ({ type: gateway ? 'density' : 'watch', area }),
    (_, area) => ({ type: 'density', area }),
  ]);
  const write = ({ point, area, scale }) => {
    const named = (names) =>
      Object.fromEntries(names.map((name, at) => [name, [xs[0], ys[0], xs[1], ys[1]][at] / scale + 0]));
    return body(named(point), named(area));
  };
  return {
    world,
    parse: gateway ? parseGatewayMessage : parseClientMessage,
    sent: write(world),
    got: write(WORLDS[0]),
  };
}

/** A short refusal on one line, or a message that lies within its world. */
function read({ world, parse }, frame: Uint8Array, binary: boolean, show) {
  show(frame, { binary, geometry: world.limits.geometry, parser: parse.name });
  const { problem, message } = parse(frame, binary, world.limits);
  if (!message) return assert.match(problem, /^.{1,300}$/);
  const { type, moves = [], place, area } = message;
  const points = [...moves, ...(type === 'join' || type === 'move' ? [message] : []), ...(place ? [place] : [])];
  if (area) points.push({ x: area.minX, y: area.minY }, { x: area.maxX, y: area.maxY });
  for (const { x, y } of points) {
    for (const [axis, value] of [x, y].entries())
      assert(
        typeof value === 'number' && Math.abs(value) <= world.bounds[axis] / 100,
        `${value} passed as a coordinate`,
      );
  }
  if (place) assert(place.radius > 0 && place.radius <= 1e9, `${place.radius} passed as a radius`);
  if (area) assert(area.minY <= area.maxY && (area.minX <= area.maxX || world !== WORLDS[0]), 'an area is inside out');
  return message;
}

export const PLACED_TARGETS: Target[] = [
  {
    name: 'positions and areas, valid',
    run(dice, show) {
      const one = someCase(dice);
      assert.deepEqual(read(one, Buffer.from(JSON.stringify(one.sent)), false, show), one.got);
      assert.deepEqual(read(one, encodeClientMessage(one.sent), true, show), one.got);
      return true;
    },
  },
  {
    name: 'positions and areas, odd fields',
    run(dice, show) {
      const one = someCase(dice);
      // At the end of the innermost object.
      const text = JSON.stringify(one.sent).replace('}', () => `,"${dice.pick(FIELDS)}":${dice.pick(ODD)}}`);
      return read(one, Buffer.from(text), false, show) !== undefined;
    },
  },
  {
    name: 'positions and areas, mutated binary',
    run(dice, show) {
      const one = someCase(dice);
      return read(one, mutate(dice, encodeClientMessage(one.sent)), true, show) !== undefined;
    },
  },
];
