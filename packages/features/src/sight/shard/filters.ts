import type { Attributes } from '@kiwano/rpc/messages';
import type { Avatar, AvatarTable } from '@kiwano/shard-core';

const [BLOCKS, LIMITED] = [1, 2];

/** Says which pairs `blocked` and `visibleTo` keep apart, fast enough to be asked about every entry of every view. */
export class Filters {
  readonly #table: AvatarTable;
  /** By slot, as of `begin`. */
  #flags = new Uint8Array(0);
  readonly #blockedIds = new WeakMap<Attributes, Set<string>>();

  constructor(table: AvatarTable) {
    this.#table = table;
  }

  begin(): void {
    const { size, withAttributes } = this.#table;
    if (this.#flags.length < size) this.#flags = new Uint8Array(2 * size);
    else this.#flags.fill(0);
    for (const { slot, attributes } of withAttributes)
      this.#flags[slot] = (attributes?.blocked ? BLOCKS : 0) | (attributes?.visibleTo ? LIMITED : 0);
  }

  readonly hides = (viewer: number, other: number): boolean => {
    const flags = this.#flags;
    if (((flags[viewer] & BLOCKS) | flags[other]) === 0) return false;
    const { bySlot } = this.#table;
    return this.#between(bySlot[viewer], bySlot[other]);
  };

  /** As `filterBetween`. */
  #between(viewer: Avatar, other: Avatar): boolean {
    if (this.#blocks(viewer, other) || this.#blocks(other, viewer)) return true;
    const visibleTo = other.attributes?.visibleTo;
    const groups = viewer.hosting?.attributes?.groups;
    return !!visibleTo && !visibleTo.some((group) => groups?.includes(group));
  }

  #blocks({ attributes }: Avatar, { id }: Avatar): boolean {
    if (!attributes?.blocked) return false;
    let ids = this.#blockedIds.get(attributes);
    if (!ids) {
      ids = new Set(attributes.blocked);
      this.#blockedIds.set(attributes, ids);
    }
    return ids.has(id);
  }
}
