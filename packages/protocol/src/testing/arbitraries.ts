import fc from 'fast-check';
import type { Pose, Timing } from '../messages.ts';
import type { Ref } from '../ref.ts';
import { fromSteps } from '../wire.ts';

/** The same cases on every run, so that a failure comes from a change. */
export const SEEDED = { seed: 20_260, numRuns: 500 };

const position = fc.oneof(fc.integer({ min: -500, max: 500 }), fc.integer({ min: -1e10, max: 1e10 })).map(fromSteps);

// Adding zero turns -0, which JSON cannot carry, into 0.
const decimal = fc.oneof(position, fc.double({ min: -1e8, max: 1e8, noNaN: true })).map((value) => value + 0);

export const pose: fc.Arbitrary<Pose> = fc
  .record({ x: position, y: position, z: decimal, heading: decimal }, { requiredKeys: ['x', 'y'] })
  .map((fields) => ({ ...fields }));

/** What a client may say of its move. */
export const timing: fc.Arbitrary<Timing> = fc
  .record(
    { time: fc.oneof(fc.nat(2048), fc.integer({ min: 0, max: 2e12 })), jump: fc.constant(true) },
    { requiredKeys: [] },
  )
  .map((fields) => ({ ...fields }));

/** All that the time byte of an update's move can say. The age is in time steps. */
export const ageAndJump: fc.Arbitrary<[number, boolean]> = fc.tuple(fc.nat(127), fc.boolean());

export const id: fc.Arbitrary<string> = fc.oneof(
  fc.string({ minLength: 1, maxLength: 20 }),
  fc.string({ unit: 'binary', minLength: 1, maxLength: 64, size: 'max' }),
);

export const ref: fc.Arbitrary<Ref> = fc.oneof(fc.integer(), id, fc.constant(''));

export const json: fc.Arbitrary<unknown> = fc
  .json({ maxDepth: 3, stringUnit: 'binary' })
  .filter((text) => new TextEncoder().encode(text).length <= 1024)
  .map((text) => JSON.parse(text));
