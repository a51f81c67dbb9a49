import { KERNEL_BASE64 } from './generated/kernel-bytes.ts';

/** One for each bit of a mask. */
export const GROUP_SIZE = 32;

/** What viewers must know of a slot in this tick. `state` stands for `trusted` too. Between it and the top bit lies its move's run, or 0. */
export const News = { any: 4, state: 8, runShift: 4, endsLingering: 1 << 31 } as const;

/** The words of a member's report. The caller fills in the first three, and `sift` the rest and the new length. */
export const Report = {
  viewStart: 0,
  viewLength: 1,
  /** 1 if the member's moves end with their times. */
  timed: 2,
  /** The `News` bits of all who stay. */
  news: 3,
  leavesStart: 4,
  leaveCount: 5,
  moveCount: 6,
  moveBytesStart: 7,
  moveBytesEnd: 8,
  size: 9,
} as const;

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
  /** A copy of the `WordPool` of this tick's moves. */
  'moveRuns',
  /** All views. Only this outlasts a tick. */
  'entries',
  /** Places in the members' old views. */
  'leaves',
  'movers',
  'moveBytes',
] as const;

type Region = (typeof REGIONS)[number];

/** The kernel reads and writes a little past what it is asked for, to spare branches. */
const MARGIN_WORDS = 16;
export const PAGE_BYTES = 65_536;

/** See assembly/search.ts and assembly/sift.ts. */
interface Calls {
  gather(seed: number, size: number): number;
  search(memberCount: number, hops: number): number;
  sift(memberCount: number, elapsedTicks: number, lingerTicks: number): void;
  collect(reachedCount: number): number;
}

export const moduleOf = (base64: string): WebAssembly.Module =>
  new WebAssembly.Module(Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)));

const compiled = moduleOf(KERNEL_BASE64);

/**
 * The tick's innermost loops in WebAssembly, where they run three times as fast, with the memory that they use.
 * That memory is replaced, never grown: growing detaches a buffer, after which V8 checks every typed array for it.
 */
export class Kernel {
  /** Both are replaced whenever a region is resized. */
  regions!: Record<Region, Int32Array>;
  calls!: Calls;

  constructor() {
    this.#layOut({ members: GROUP_SIZE, reports: GROUP_SIZE * Report.size });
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
    this.calls = new WebAssembly.Instance(compiled, { env: { memory }, layout }).exports as unknown as Calls;
  }
}
