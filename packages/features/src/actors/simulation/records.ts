import type { Actor, ActorState } from './behavior.ts';

/** Where `x` and `y` are in a record, after the id. */
export const [X, Y] = [1, 2];

/** Actors as runs of numbers: the id, x, y and the fields. That is how they travel and rest. */
export class Records {
  readonly names: readonly string[];
  readonly stride: number;
  readonly read: (numbers: Float64Array, at: number) => Actor;
  /** Writes all but the id, and returns false if any is no finite number. */
  readonly write: (state: ActorState, numbers: Float64Array, at: number) => boolean;

  /** `fields` have passed `problemOf`. */
  constructor(fields: readonly string[]) {
    const names = ['id', 'x', 'y', ...fields];
    this.names = names;
    this.stride = names.length;
    // A field whose name varies is ten times as slow to reach, and these run for every actor in every step.
    const literal = names.map((name, index) => `${name}: numbers[at + ${index}]`);
    const stores = names.slice(1).map((name, index) => `Number.isFinite(numbers[at + ${index + 1}] = state.${name})`);
    this.read = new Function('numbers', 'at', `return { ${literal.join(', ')} };`) as Records['read'];
    this.write = new Function('state', 'numbers', 'at', `return ${stores.join(' && ')};`) as Records['write'];
  }

  /** The same for the same actors in any order. */
  digest(numbers: Float64Array): string {
    const contributions = new Int32Array(numbers.buffer, numbers.byteOffset, 2 * numbers.length);
    const sums = new Uint32Array(2);
    for (let at = 0; at < contributions.length; at += 2 * this.stride)
      for (const lane of [0, 1]) {
        let hash = lane + 1;
        for (let contribution = at; contribution < at + 2 * this.stride; contribution++)
          hash = mix(hash ^ contributions[contribution]);
        sums[lane] += hash;
      }
    return Array.from(sums, (sum) => sum.toString(16).padStart(8, '0')).join('');
  }
}

/** Scrambles 32 bits. */
export function mix(bits: number): number {
  let hash = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  hash = Math.imul(hash ^ (hash >>> 15), 0x846ca68b);
  return (hash ^ (hash >>> 16)) >>> 0;
}

export function joined(parts: readonly Float64Array[]): Float64Array {
  const whole = new Float64Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
