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
export declare const links: usize;
export declare const entryAt: usize;
export declare const entryBytes: usize;
export declare const frames: usize;
export declare const changers: usize;
export declare const vectors: usize;
export declare const shuffles: usize;

// As in src/views/entry.ts and src/views/kernel.ts.
export const GROUP_SIZE = 32;
export const SLOT_BITS = 21;
export const SLOT_MASK = (1 << SLOT_BITS) - 1;
export const MAX_LISTED_SLOTS = 512;
export const MAX_LISTED_LINKS = 16;

/** `News`. */
export const FIELDS = 3;
export const MOVED = 4;
export const NEW_STATE = 8;
export const NEW_TRUSTED = 16;
export const RUN_SHIFT = 5;
export const ENDS_LINGERING = 1 << 31;

export class Report {
  viewStart: i32;
  viewLength: i32;
  viewRoom: i32;
  session: u32;
  insertion: u32;
  lastFrame: u32;
  timed: i32;
  differences: i32;
  stayCount: i32;
  leavesStart: i32;
  leaveCount: i32;
  moversStart: i32;
  moveCount: i32;
  changersStart: i32;
  changerCount: i32;
}

export function reportOf(member: i32): Report {
  return changetype<Report>(reports + member * offsetof<Report>());
}

export function viewOf(report: Report): usize {
  return entries + (report.viewStart << 2);
}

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
