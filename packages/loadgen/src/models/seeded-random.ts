/** Numbers in [0, 1) that depend on `seed` alone: a Weyl sequence through MurmurHash3's finalizer. */
export function seededRandom(seed: number): () => number {
  // Mixing the seed first keeps the sequences of 1, 2, 3… apart.
  let state = mix(seed | 0);
  return (): number => {
    state = (state + 0x9e3779b9) | 0;
    return (mix(state) >>> 0) / 2 ** 32;
  };
}

function mix(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}
