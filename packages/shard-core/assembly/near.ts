// The near rule's two inner loops, which measure two lengths at a time. AssemblyScript, compiled by
// `pnpm generate:kernel`. src/near/near-kernel.ts lays out the memory and documents each region.
declare const xs: usize;
declare const ys: usize;
declare const zs: usize;
declare const reach: usize;
declare const boxes: usize;
declare const first: usize;
declare const end: usize;
declare const found: usize;
declare const band: usize;
declare const members: usize;
declare const masks: usize;
declare const doubts: usize;

// As in src/near/near-kernel.ts.
const MAX_BAND = 1024;
const MEMBER_BYTES = 64;

function gap(low: f64, high: f64, at: f64): f64 {
  const below = low - at;
  const above = at - high;
  return 0.5 * (below + abs(below) + (above + abs(above)));
}

function squaredGap(node: i32, x: f64, y: f64, z: f64): f64 {
  const box = boxes + node * 48;
  const dx = gap(load<f64>(box), load<f64>(box, 24), x);
  const dy = gap(load<f64>(box, 8), load<f64>(box, 32), y);
  const dz = gap(load<f64>(box, 16), load<f64>(box, 40), z);
  return dx * dx + dy * dy + dz * dz;
}

function squares(dx: v128, dy: v128, dz: v128): v128 {
  return f64x2.add(f64x2.add(f64x2.mul(dx, dx), f64x2.mul(dy, dy)), f64x2.mul(dz, dz));
}

/** The value that would be at `rank` if the band were sorted. */
function selectInBand(length: i32, rank: i32): f64 {
  const wanted = band + (rank << 3);
  for (let low = band, high = band + ((length - 1) << 3); low < high; ) {
    const pivot = load<f64>(wanted);
    let left = low;
    let right = high;
    while (left <= right) {
      while (load<f64>(left) < pivot) left += 8;
      while (load<f64>(right) > pivot) right -= 8;
      if (left > right) break;
      const value = load<f64>(left);
      store<f64>(left, load<f64>(right));
      store<f64>(right, value);
      left += 8;
      right -= 8;
    }
    if (right < wanted) low = left;
    if (wanted < left) high = right;
  }
  return load<f64>(wanted);
}

/**
 * The squared length to an item's `count`-th nearest other, if that lies between `low` and `high`. It only counts those
 * up to `low`, and ranks the rest. Otherwise the result is minus the number of items that it has met up to `high`.
 */
export function reachBetween(item: i32, leaves: i32, count: i32, low: f64, high: f64): f64 {
  const x = v128.load64_splat(xs + (item << 3));
  const y = v128.load64_splat(ys + (item << 3));
  const z = v128.load64_splat(zs + (item << 3));
  const lows = f64x2.splat(low);
  const highs = f64x2.splat(high);
  // V8 would load an imported address anew in every round.
  const allX = xs;
  const allY = ys;
  const allZ = zs;
  // The item itself is among those inside.
  let inside = 0;
  let tail = band;
  for (let i = 0; i < leaves; i++) {
    const leaf = load<i32>(found + (i << 2));
    if (
      inline.always(squaredGap(leaf, f64x2.extract_lane(x, 0), f64x2.extract_lane(y, 0), f64x2.extract_lane(z, 0))) >
      high
    )
      continue;
    for (let at = load<i32>(first + (leaf << 2)) << 3, last = load<i32>(end + (leaf << 2)) << 3; at < last; at += 16) {
      const squared = squares(
        f64x2.sub(v128.load(allX + at), x),
        f64x2.sub(v128.load(allY + at), y),
        f64x2.sub(v128.load(allZ + at), z),
      );
      // No branch: which side an item falls on is a coin toss that the processor would keep losing.
      const inner = i64x2.bitmask(f64x2.le(squared, lows));
      const banded = i64x2.bitmask(f64x2.le(squared, highs)) ^ inner;
      inside += popcnt(inner);
      v128.store64_lane(tail, squared, 0);
      tail += (banded & 1) << 3;
      v128.store64_lane(tail, squared, 1);
      tail += (banded & 2) << 2;
    }
    if (inside > 8 * count || tail > band + 8 * MAX_BAND) return -(inside + i32((tail - band) >> 3));
  }
  const banded = i32((tail - band) >> 3);
  return inside <= count && inside + banded > count ? selectInBand(banded, count - inside) : -(inside + banded);
}

/** The mask of the members within `limits` of a point, or with `mutual` within their own reach of it. */
function maskWithin(at: i32, memberCount: i32, limit: f64, mutual: bool): i32 {
  const x = v128.load64_splat(xs + at);
  const y = v128.load64_splat(ys + at);
  const z = v128.load64_splat(zs + at);
  const limits = f64x2.splat(limit);
  let mask = 0;
  for (let least = members, two = least + ((memberCount - 1) >> 1) * MEMBER_BYTES; two >= least; two -= MEMBER_BYTES) {
    const squared = squares(
      f64x2.sub(v128.load(two), x),
      f64x2.sub(v128.load(two, 16), y),
      f64x2.sub(v128.load(two, 32), z),
    );
    mask = (mask << 2) | i64x2.bitmask(f64x2.le(squared, mutual ? f64x2.pmax(limits, v128.load(two, 48)) : limits));
  }
  return mask;
}

/**
 * For each item of a leaf, sets the mask of the members that it is paired with. `doubts` gets those of them that are
 * farther than `sure`. The members lie in the leaf `own`, and none reaches past `mostReach`.
 */
export function pair(leaf: i32, own: i32, memberCount: i32, mostReach: f64, sure: f64): void {
  const start = load<i32>(first + (leaf << 2));
  for (let i = 0, count = load<i32>(end + (leaf << 2)) - start; i < count; i++) {
    const at = (start + i) << 3;
    const itsReach = load<f64>(reach + at);
    const apart = inline.always(squaredGap(own, load<f64>(xs + at), load<f64>(ys + at), load<f64>(zs + at)));
    const mask = apart > itsReach && apart > mostReach ? 0 : inline.always(maskWithin(at, memberCount, itsReach, true));
    store<i32>(masks + (i << 2), mask);
    store<i32>(doubts + (i << 2), mask !== 0 && sure < Infinity ? mask & ~maskWithin(at, memberCount, sure, false) : 0);
  }
}
