// AssemblyScript, compiled by `pnpm generate:kernel`. src/views/kernel.ts lays out the memory and documents
// each region. These are their addresses; that of `cells` is 0.
export declare const start: usize;
export declare const linkEnd: usize;
export declare const adjacent: usize;
export declare const waiting: usize;
export declare const reached: usize;
export declare const wave: usize;
export declare const members: usize;
export declare const reports: usize;
export declare const moveRuns: usize;
export declare const entries: usize;
export declare const leaves: usize;
export declare const movers: usize;
export declare const moveBytes: usize;

export const GROUP_SIZE = 32;

export function get(region: usize, index: i32): i32 {
  return load<i32>(region + (index << 2));
}

export function set(region: usize, index: i32, value: i32): void {
  store<i32>(region + (index << 2), value);
}

export function maskOf(slot: i32): i32 {
  return load<i32>(slot << 3);
}

export function setMask(slot: i32, mask: i32): void {
  store<i32>(slot << 3, mask);
}

export function newsOf(slot: i32): i32 {
  return load<i32>(slot << 3, 4);
}
