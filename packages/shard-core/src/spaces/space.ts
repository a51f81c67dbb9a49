import { DEFAULT_SPACE, type Near } from '@kiwano/protocol';
import type { SpaceRecord } from '@kiwano/rpc/messages';
import type { ShardSettings } from '../settings.ts';

type Flags = Pick<ShardSettings, 'k' | 'range' | 'nearCount' | 'nearRadius'>;

/** The avatars that a shard knows in one space, and the settings by which they see each other. */
export class Space {
  readonly name: string;
  /** Its value in the table's `space` column. */
  readonly index: number;
  /** What avatars' records say of it. */
  record: SpaceRecord | undefined;
  k: number;
  /** In world units. */
  range: number | undefined;
  near: Near | undefined;
  /** Of all who are known in it. The table's `placeInSpace` column is the reverse. */
  readonly slots: number[] = [];
  hostedCount = 0;
  /** One of the slots that were in its graph at the last update, or -1. */
  anySlot = -1;

  constructor(name: string, index: number, k: number) {
    this.name = name;
    this.index = index;
    this.k = k;
  }

  get isDefault(): boolean {
    return this.index === 0;
  }
}

/** The spaces in which a shard knows anybody, and `default`. */
export class Spaces {
  readonly default: Space;
  readonly byIndex: Space[] = [];
  /** Those, other than `default`, that have gained their first hosted avatar or lost their last. */
  readonly hostingChanged = new Set<Space>();
  readonly withNear = new Set<Space>();
  readonly withRange = new Set<Space>();
  readonly #flags: Flags;
  readonly #byName = new Map<string, Space>();
  readonly #freeIndexes: number[] = [];
  readonly #countByK = new Map<number, number>();

  constructor(flags: Flags) {
    this.#flags = flags;
    this.default = this.#add(DEFAULT_SPACE);
  }

  get size(): number {
    return this.#byName.size;
  }

  /** Each `k` that some space has. */
  get ks(): number[] {
    return [...this.#countByK.keys()];
  }

  get(name: string = DEFAULT_SPACE): Space | undefined {
    return this.#byName.get(name);
  }

  all(): Iterable<Space> {
    return this.#byName.values();
  }

  /** The space that a record names. It takes the record's settings if they are the later ones. */
  ensure(record: SpaceRecord | undefined): Space {
    if (!record) return this.default;
    const space = this.#byName.get(record.name) ?? this.#add(record.name);
    if (record.revision > (space.record?.revision ?? -1)) {
      this.#unlist(space);
      this.#configure(space, record);
    }
    return space;
  }

  /** Call when no slot refers to its index any more. */
  dropIfEmpty(space: Space): void {
    if (space.slots.length > 0 || space.isDefault || this.#byName.get(space.name) !== space) return;
    this.#unlist(space);
    this.#byName.delete(space.name);
    this.byIndex[space.index] = this.default;
    this.#freeIndexes.push(space.index);
  }

  #add(name: string): Space {
    const space = new Space(name, this.#freeIndexes.pop() ?? this.byIndex.length, this.#flags.k);
    this.byIndex[space.index] = space;
    this.#byName.set(name, space);
    this.#configure(space, undefined);
    return space;
  }

  #configure(space: Space, record: SpaceRecord | undefined): void {
    const flags = this.#flags;
    const { nearCount, nearRadius } = record?.nearCount === undefined ? flags : record;
    space.record = record;
    space.k = record?.k ?? flags.k;
    space.range = record?.range ?? flags.range;
    space.near = nearCount ? { count: nearCount, radius: nearRadius } : undefined;
    if (space.near) this.withNear.add(space);
    if (space.range !== undefined) this.withRange.add(space);
    this.#countByK.set(space.k, (this.#countByK.get(space.k) ?? 0) + 1);
  }

  #unlist(space: Space): void {
    const others = (this.#countByK.get(space.k) as number) - 1;
    if (others > 0) this.#countByK.set(space.k, others);
    else this.#countByK.delete(space.k);
    this.withNear.delete(space);
    this.withRange.delete(space);
  }
}
