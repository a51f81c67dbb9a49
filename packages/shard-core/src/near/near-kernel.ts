import { NEAR_BASE64 } from '../views/generated/kernel-bytes.ts';
import { GROUP_SIZE, moduleOf, PAGE_BYTES } from '../views/kernel.ts';

/** With more lengths than this around a guess, a search from the root is faster. */
const MAX_BAND = 1024;

/** See assembly/near.ts. */
interface Calls {
  reachBetween(item: number, leaves: number, count: number, low: number, high: number): number;
  pair(leaf: number, own: number, memberCount: number, mostReach: number, sure: number): void;
}

export interface NearKernel {
  calls: Calls;
  /** By item. A tree of an odd size ends with NaN, so that items can be read in twos. */
  xs: Float64Array;
  ys: Float64Array;
  zs: Float64Array;
  /** Squared. */
  reach: Float64Array;
  /** Six a node: the least and the most of each coordinate. */
  boxes: Float64Array;
  /** By node: its items. */
  first: Int32Array;
  end: Int32Array;
  /** The result of `leavesAround`. */
  found: Int32Array;
  band: Float64Array;
  /** The group in hand, in twos: both x, both y, both z, and both reaches. */
  members: Float64Array;
  /** The results of `pair`. */
  masks: Int32Array;
  doubts: Int32Array;
}

let compiled: WebAssembly.Module | undefined;

/** Empty memory for so many items and nodes, and the loops that read it. */
export function createNearKernel(items: number, nodes: number): NearKernel {
  const regions = {
    xs: [Float64Array, items],
    ys: [Float64Array, items],
    zs: [Float64Array, items],
    reach: [Float64Array, items],
    boxes: [Float64Array, 6 * nodes],
    first: [Int32Array, nodes],
    end: [Int32Array, nodes],
    found: [Int32Array, nodes],
    band: [Float64Array, MAX_BAND + GROUP_SIZE + 2],
    members: [Float64Array, 4 * GROUP_SIZE],
    masks: [Int32Array, GROUP_SIZE],
    doubts: [Int32Array, GROUP_SIZE],
  } as const;
  const near: Record<string, number> = {};
  let bytes = 0;
  for (const [name, [Kind, length]] of Object.entries(regions)) {
    // A gap, so that an address that steps below its region does not wrap around.
    near[name] = bytes + 64;
    bytes = near[name] + 16 * Math.ceil((Kind.BYTES_PER_ELEMENT * length) / 16);
  }
  const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
  compiled ??= moduleOf(NEAR_BASE64);
  const { exports: calls } = new WebAssembly.Instance(compiled, { env: { memory }, near });
  const views = Object.entries(regions).map(([name, [Kind, length]]) => [
    name,
    new Kind(memory.buffer, near[name], length),
  ]);
  return { calls, ...Object.fromEntries(views) };
}
