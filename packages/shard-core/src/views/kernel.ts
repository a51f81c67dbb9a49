import { KERNEL_BASE64 } from './generated/kernel-bytes.ts';

/** One for each bit of a mask. */
export const GROUP_SIZE = 32;

/**
 * What viewers must know of a slot in this tick. The two lowest bits are the `Field` bits of its move. From `runShift`
 * up to the top bit lies the move's place in `moveRuns`, or 0.
 */
export const News = { moved: 4, state: 8, trusted: 16, runShift: 5, endsLingering: 1 << 31 } as const;

/** The words of a member's report. Those up to `differences` are copies of the table's columns, and `sift` fills in the rest. */
export const Report = {
  viewStart: 0,
  viewLength: 1,
  viewRoom: 2,
  session: 3,
  insertion: 4,
  lastFrame: 5,
  timed: 6,
  differences: 7,
  /** The entries past so many have entered. */
  stayCount: 8,
  leavesStart: 9,
  leaveCount: 10,
  moversStart: 11,
  moveCount: 12,
  /** Those who stay, and have a new `state` or `trusted`. */
  changersStart: 13,
  changerCount: 14,
  size: 15,
} as const;

/** The search lists up to 16 links for each of so many slots. */
const LISTED_SLOTS = 512;

/** Frames leave the kernel in pieces that stay in the processor's cache. */
const FRAME_WORDS = 8192;

const REGIONS = [
  /** Two words a slot: a mask of the members that reach it, and its `News`. */
  'cells',
  /** A copy of the graph. */
  'start',
  'linkEnd',
  'adjacent',
  /** 1 for each slot that is still to join a group. */
  'waiting',
  'reached',
  'wave',
  'members',
  'reports',
  'links',
  /** This tick's moves, each behind a byte with its length. */
  'moveRuns',
  /** All views. Only this and `entryBytes` outlast a tick. */
  'entries',
  /** What `EntryCache` keeps, and where that is for each slot that is about to be written. */
  'entryBytes',
  'entryAt',
  /** Places in the members' old views. */
  'leaves',
  /** Offsets in their new views, in bytes. */
  'movers',
  'changers',
  'frames',
  /** For each set of a vector's four words, the byte indexes that move those to the front and clear the rest. */
  'shuffles',
  'vectors',
] as const;

type Region = (typeof REGIONS)[number];

/** The kernel reads and writes a little past what it is asked for, to spare branches. */
const MARGIN_WORDS = 16;
export const PAGE_BYTES = 65_536;

/** See search.ts, sift.ts and frames.ts in assembly. */
interface Calls {
  gather(seed: number, size: number): number;
  search(memberCount: number, hops: number): number;
  sift(memberCount: number, elapsedTicks: number, lingerTicks: number, noSlot: number): void;
  collect(reachedCount: number): number;
  enter(count: number): number;
  writeFrames(mask: number, room: number, anyTrusted: boolean): number;
  framesLength(): number;
}

export const moduleOf = (base64: string): WebAssembly.Module =>
  new WebAssembly.Module(Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)));

const compiled = moduleOf(KERNEL_BASE64);

/**
 * The tick's innermost loops in WebAssembly, where they run three times as fast, with the memory that they use.
 * That memory is replaced, never grown: growing detaches a buffer, after which V8 checks every typed array for it.
 */
export class Kernel {
  /** All three are replaced whenever a region is resized. */
  regions!: Record<Region, Int32Array>;
  bytes!: Record<'moveRuns' | 'entryBytes' | 'frames', Uint8Array>;
  calls!: Calls;

  constructor() {
    this.#layOut({
      members: GROUP_SIZE,
      reports: GROUP_SIZE * Report.size,
      links: 16 * LISTED_SLOTS,
      frames: FRAME_WORDS,
      shuffles: 16 * 4,
      vectors: 8 * 4,
    });
    this.regions.shuffles.fill(-1);
    for (let lanes = 0; lanes < 16; lanes++)
      for (let lane = 0, at = 4 * lanes; lane < 4; lane++)
        if (lanes & (1 << lane)) this.regions.shuffles[at++] = 0x03020100 + 0x04040404 * lane;
  }

  /** Makes these regions at least so many words long. All keep their contents. */
  reserve(words: Partial<Record<Region, number>>): void {
    const names = Object.keys(words) as Region[];
    if (names.every((name) => this.regions[name].length >= (words[name] as number))) return;
    const roomy = (name: Region): number => Math.max(this.regions[name].length, Math.ceil(1.125 * (words[name] ?? 0)));
    this.#layOut(Object.fromEntries(names.map((name) => [name, roomy(name) + 256])));
  }

  /** Gives a region exactly this length, which may be less than it had. */
  resize(name: Region, words: number): void {
    this.#layOut({ [name]: words });
  }

  #layOut(words: Partial<Record<Region, number>>): void {
    const old = this.regions as Record<Region, Int32Array> | undefined;
    const lengthOf = (name: Region): number => words[name] ?? old?.[name].length ?? 0;
    const layout: Record<string, number> = {};
    let bytes = 0;
    for (const name of REGIONS) {
      layout[name] = bytes;
      bytes += 4 * (lengthOf(name) + MARGIN_WORDS);
    }
    const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
    const regions = REGIONS.map((name) => {
      const region = new Int32Array(memory.buffer, layout[name], lengthOf(name));
      if (old) region.set(old[name].subarray(0, region.length));
      return [name, region];
    });
    this.regions = Object.fromEntries(regions);
    const bytesOf = (name: Region): Uint8Array => new Uint8Array(memory.buffer, layout[name], 4 * lengthOf(name));
    this.bytes = { moveRuns: bytesOf('moveRuns'), entryBytes: bytesOf('entryBytes'), frames: bytesOf('frames') };
    this.calls = new WebAssembly.Instance(compiled, { env: { memory }, layout }).exports as unknown as Calls;
  }
}
