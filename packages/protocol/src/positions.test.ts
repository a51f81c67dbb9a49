import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  internalArea,
  internalPoint,
  limitsOf,
  parseClientMessage,
  parseGatewayMessage,
  publicArea,
  publicPosition,
} from './index.ts';
import { SEEDED } from './testing/arbitraries.ts';

const LIMITS_OF = { plane: limitsOf({}), sphere: limitsOf({ geometry: 'sphere' }) };
const frame = (message) => Buffer.from(JSON.stringify(message));

test('whole steps of a degree come back from the internal form as they were', () => {
  const degrees = (most) => fc.integer({ min: -most * 1e7, max: most * 1e7 }).map((steps) => steps / 1e7);
  const property = fc.property(degrees(90), degrees(180), (lat, lng) => {
    expect(publicPosition({ ...internalPoint({ lat, lng }), z: 1 }, 'sphere')).toEqual({ lat, lng, z: 1 });
    const area = { minLat: lat, minLng: lng, maxLat: 90, maxLng: -180 };
    expect(publicArea(internalArea(area), 'sphere')).toEqual(area);
  });
  fc.assert(property, SEEDED);
});

test('of both pairs of fields, a world reads its own', () => {
  const move = frame({ type: 'move', x: 1, y: 2, lat: 3, lng: 4 });
  expect(parseClientMessage(move, false, LIMITS_OF.plane).message).toEqual({ type: 'move', x: 1, y: 2 });
  expect(parseClientMessage(move, false, LIMITS_OF.sphere).message).toEqual({ type: 'move', x: 4e5, y: 3e5 });
});

const send = (fields) => ({ type: 'send', data: 1, ...fields });
const watch = (area) => ({ type: 'watch', area });

test.each([
  ['sphere', { type: 'move', x: 1, y: 2 }, 'lat is missing: this world is a sphere, so send lat and lng'],
  ['plane', { type: 'join', lat: 1, lng: 2 }, 'x is missing: this world is a plane, so send x and y'],
  ['sphere', { type: 'move', lat: 90.1, lng: 0 }, 'lat must be within ±90, not 90.1'],
  ['sphere', { type: 'join', lat: 0, lng: -181 }, 'lng must be within ±180, not -181'],
  ['plane', { type: 'join', x: 0, y: 0, featured: 1 }, 'featured must be true or false'],
  ['plane', send({ to: 'a', group: 'b' }), 'only one of to, group and place may be given'],
  ['plane', send({ group: '' }), 'group must have 1 to 64 characters'],
  ['plane', send({ place: null }), 'place must be an object'],
  ['plane', send({ place: { x: 0, y: 0, radius: 0 } }), 'place.radius must be above 0'],
  ['sphere', send({ place: { lat: 0, lng: 0 } }), 'place.radius is missing'],
  ['plane', { type: 'presence' }, 'group is missing'],
  ['plane', { type: 'density' }, 'area must be an object'],
  ['plane', watch(null), 'area must be an object'],
  ['plane', watch({ minX: 1, minY: 0, maxX: 0, maxY: 0 }), 'area.minX must not be above maxX'],
  ['sphere', watch({ minLat: 1, minLng: 0, maxLat: 0, maxLng: 0 }), 'area.minLat must not be above maxLat'],
  ['sphere', watch({ minX: 0 }), 'area.minLat is missing: this world is a sphere, so send minLat and minLng'],
])('a %s refuses %j', (geometry, message, problem) => {
  expect(parseClientMessage(frame({ ...message, ref: 1 }), false, LIMITS_OF[geometry])).toEqual({ problem, ref: 1 });
});

test.each([
  ['red', 'groups must be an array, not a string'],
  [['red', 7], 'groups has a name that must be a string, not 7'],
  [Array.from({ length: 65 }, String), 'groups must have at most 64 names'],
])("a gateway's join is refused for its groups (%#)", (groups, problem) => {
  const join = frame({ type: 'join', avatar: 1, x: 0, y: 0, groups });
  expect(parseGatewayMessage(join, false)).toEqual({ problem, avatar: 1 });
});

test('a player cannot name its own groups', () => {
  const join = { type: 'join', x: 0, y: 0 };
  expect(parseClientMessage(frame({ ...join, groups: ['red'] }), false)).toEqual({ message: join });
});
