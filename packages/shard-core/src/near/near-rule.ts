import type { Outline, WorldShape } from '@kiwano/geometry';
import { type Near, toSteps } from '@kiwano/protocol';
import type { Peer } from '../border/peer.ts';
import type { Peers } from '../border/peers.ts';
import type { Space } from '../spaces/space.ts';
import type { PairTest, SpaceGraphs } from '../spaces/space-graphs.ts';
import { type AvatarTable, HOSTED } from '../table/avatar-table.ts';
import { GROUP_SIZE } from '../views/kernel.ts';
import type { ViewGroup } from '../views/view-rule.ts';
import { KdForest, LEAF } from './kd-forest.ts';
import { ReachFinder } from './reach-finder.ts';

/** More than the tie-break offsets can add to a length, in steps. */
const OFFSET_MARGIN = 0.05;

interface Parts {
  table: AvatarTable;
  shape: WorldShape;
  graph: SpaceGraphs;
  peers: Peers;
}

interface Tree {
  space: Space;
  /** Its nodes. */
  root: number;
  end: number;
  /** Squared lengths: the most that any reach may be, and up to which a pair is surely within the radius. */
  cap: number;
  sure: number;
  beyondRadius: PairTest | undefined;
}

/**
 * Pairs each avatar with its nearest others. An avatar's reach is the length to the last of them, and two are a pair if
 * either reaches the other. Only a host knows its avatars' reach for sure, and tells its peers. A peer lowers that to what
 * it sees itself, so a host that knows too few is sent `count` avatars, and not a whole spawn point.
 */
export class NearRule {
  readonly #parts: Parts;
  readonly #forest = new KdForest();
  readonly #finder = new ReachFinder(this.#forest);
  readonly #trees = new Map<Space, Tree>();
  readonly #caps = new Float64Array(GROUP_SIZE);
  /** The items of the group in hand. */
  readonly #members = new Int32Array(GROUP_SIZE);
  /** By a peer's index: the members that are paired with one of its avatars. */
  readonly #pairedWith = new Map<number, number>();
  #peersByIndex: Peer[] = [];
  #due: Tree[] = [];
  #leaf = -1;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Finds every reach. Call once a tick, before the groups. */
  begin(): void {
    const { table, graph, peers } = this.#parts;
    const { withNear } = table.spaces;
    if (withNear.size + this.#trees.size === 0) return;
    const forest = this.#forest;
    this.#trees.clear();
    this.#peersByIndex = [];
    for (const peer of peers.values()) {
      peer.nearSlots = [];
      this.#peersByIndex[peer.index] = peer;
    }
    forest.clear(table.size, withNear.size);
    for (const space of withNear) {
      const slots = space.hostedCount > 0 ? space.slots.filter((slot) => !table.bySlot[slot].background) : [];
      if (slots.length === 0) continue;
      const root = forest.add(slots, graph.metric);
      const tree = { space, root, end: forest.nodeCount, ...this.#radiusOf(space.near as Near) };
      this.#trees.set(space, tree);
      for (let node = root; node < tree.end; node++) if (forest.second[node] === LEAF) this.#findReach(tree, node);
    }
    forest.sumUpReach();
    this.#due = [...this.#trees.values()].reverse();
    this.#leaf = -1;
  }

  /** The space of the group in hand. */
  get space(): Space {
    return (this.#due.at(-1) as Tree).space;
  }

  /** Puts the hosted slots of the next leaf in `members`, and returns their count, which is 0 at the end. */
  nextGroup(members: Int32Array): number {
    const { slots, second } = this.#forest;
    const { first, end } = this.#forest.kernel;
    const { owner } = this.#parts.table;
    for (let tree = this.#due.at(-1); tree; tree = this.#due.at(-1)) {
      if (this.#leaf + 1 === tree.end) {
        this.#due.pop();
        continue;
      }
      const leaf = ++this.#leaf;
      let count = 0;
      for (let item = first[leaf]; item < end[leaf] && second[leaf] === LEAF; item++) {
        if (owner[slots[item]] !== HOSTED) continue;
        this.#members[count] = item;
        members[count++] = slots[item];
      }
      if (count > 0) return count;
    }
    return 0;
  }

  /** For the group that `nextGroup` gave last. */
  addNeighbors(group: ViewGroup): void {
    const forest = this.#forest;
    const { slots } = forest;
    const { calls, first, end, found, masks, doubts } = forest.kernel;
    const { owner } = this.#parts.table;
    const tree = this.#due.at(-1) as Tree;
    const [pairedWith, own] = [this.#pairedWith, this.#leaf];
    const leaves = forest.leavesAround(tree.root, own, forest.mostReach[own], true);
    this.#loadMembers(group.memberCount);
    for (let i = 0; i < leaves; i++) {
      const leaf = found[i];
      calls.pair(leaf, own, group.memberCount, forest.mostReach[own], tree.sure);
      for (let member = 0; leaf === own && member < group.memberCount; member++)
        masks[this.#members[member] - first[leaf]] &= ~(1 << member);
      for (let item = first[leaf]; item < end[leaf]; item++) {
        let mask = masks[item - first[leaf]];
        if (mask === 0) continue;
        const slot = slots[item];
        for (let bits = doubts[item - first[leaf]]; bits !== 0; bits &= bits - 1) {
          const member = 31 - Math.clz32(bits & -bits);
          if (tree.beyondRadius?.(slots[this.#members[member]], slot)) mask &= ~(1 << member);
        }
        group.add(slot, mask);
        if (owner[slot] > HOSTED) pairedWith.set(owner[slot], (pairedWith.get(owner[slot]) ?? 0) | mask);
      }
    }
    if (pairedWith.size === 0) return;
    for (const [index, mask] of pairedWith)
      for (let member = 0; member < group.memberCount; member++)
        if (mask & (1 << member)) this.#peersByIndex[index].nearSlots.push(slots[this.#members[member]]);
    pairedWith.clear();
  }

  /** The hosted slots whose reach meets a peer's outline. They are its scouts, as it may hold one of their nearest. */
  reaching(space: Space, outline: Outline): number[] {
    const { table, graph, shape } = this.#parts;
    const { metric } = graph;
    const forest = this.#forest;
    const tree = this.#trees.get(space);
    const meets = (slot: number, chord: number): boolean =>
      shape.distanceToOutline(outline, { x: metric.surface.x[slot], y: metric.surface.y[slot] }) <=
      metric.wayOf(chord) * (1 + 1e-9) + 1e-6;
    const scouts: number[] = [];
    for (let leaf = tree?.root ?? 0; leaf < (tree?.end ?? 0); leaf++) {
      const [first, end] = [forest.kernel.first[leaf], forest.kernel.end[leaf]];
      if (forest.second[leaf] !== LEAF) continue;
      if (!meets(forest.slots[first], Math.sqrt(forest.mostReach[leaf]) + forest.diagonalOf(leaf))) continue;
      for (let item = first; item < end; item++) {
        const slot = forest.slots[item];
        if (table.owner[slot] === HOSTED && meets(slot, Math.sqrt(forest.kernel.reach[item]))) scouts.push(slot);
      }
    }
    return scouts;
  }

  #radiusOf({ radius }: Near): Pick<Tree, 'cap' | 'sure' | 'beyondRadius'> {
    if (radius === undefined) return { cap: Infinity, sure: Infinity, beyondRadius: undefined };
    const { metric } = this.#parts.graph;
    const steps = toSteps(radius);
    return {
      cap: metric.chordOf(steps + OFFSET_MARGIN) ** 2,
      sure: metric.chordOf(steps - OFFSET_MARGIN) ** 2,
      beyondRadius: metric.rangeTest(steps),
    };
  }

  #findReach({ space, root, cap }: Tree, leaf: number): void {
    const { table } = this.#parts;
    const { slots } = this.#forest;
    const { reach, first, end } = this.#forest.kernel;
    for (let item = first[leaf]; item < end[leaf]; item++) {
      reach[item] = table.reach[slots[item]];
      this.#caps[item - first[leaf]] = table.owner[slots[item]] === HOSTED ? cap : Math.min(cap, reach[item]);
    }
    this.#finder.findForLeaf(root, leaf, (space.near as Near).count, this.#caps);
    for (let item = first[leaf]; item < end[leaf]; item++) {
      const slot = slots[item];
      if (table.owner[slot] !== HOSTED || table.reach[slot] === reach[item]) continue;
      table.reach[slot] = reach[item];
      table.anyReachUnsent = true;
    }
  }

  /** An odd group gets a last member that is nowhere. */
  #loadMembers(memberCount: number): void {
    const { xs, ys, zs, reach, members } = this.#forest.kernel;
    for (let member = 0; member < memberCount; member++) {
      const [item, at] = [this.#members[member], 4 * member - 3 * (member & 1)];
      members[at] = xs[item];
      members[at + 2] = ys[item];
      members[at + 4] = zs[item];
      members[at + 6] = reach[item];
    }
    if (memberCount & 1) members[4 * memberCount - 3] = Number.NaN;
  }
}
