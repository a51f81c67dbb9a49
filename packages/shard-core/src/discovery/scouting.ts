import { atLeast, Footprint, type HopSearch, type Outline, type Region } from '@kiwano/geometry';
import type { Peer } from '../border/peer.ts';
import type { Peers } from '../border/peers.ts';
import type { NearRule } from '../near/near-rule.ts';
import type { Space } from '../spaces/space.ts';
import type { SpaceGraphs } from '../spaces/space-graphs.ts';
import { type AvatarTable, HOSTED } from '../table/avatar-table.ts';

const FAR = -1;

interface Candidate {
  outline: Outline;
  peer: Peer;
  scouts: Set<number>;
}

interface Parts {
  table: AvatarTable;
  graph: SpaceGraphs;
  near: NearRule;
  search: HopSearch;
  peers: Peers;
}

/**
 * Finds the shards that may hold a missing neighbor. A triangle within k edges of a hosted avatar is right
 * unless a point lies in its circumcircle, so a shard whose outline meets that circle is sent a scout: the
 * hosted corner, or else the hosted avatar nearest to each. If it does hold such a point, its own border rule then sends it back.
 */
export class Scouting {
  readonly #region: Region;
  /** For each slot within k edges of the zone, the hosted slot that is the fewest edges away. */
  #anchors: Int32Array = new Int32Array(0);

  constructor(region: Region) {
    this.#region = region;
  }

  run(parts: Parts, space: Space, own: Outline): void {
    const { table, graph, peers } = parts;
    const all = [...peers.values()].flatMap((peer): Candidate[] => {
      const outline = peer.zones.get(space.name)?.outline;
      return outline ? [{ outline, peer, scouts: new Set() }] : [];
    });
    if (all.length === 0) return;
    this.#findAnchors(parts, space);

    // Nearly every circle lies within the zone's own surroundings, and need not be held against distant outlines.
    const [minX, minY, maxX, maxY] = own.bounds;
    const margin = (maxX - minX + maxY - minY) / 8;
    const home = [minX - margin, minY - margin, maxX + margin, maxY + margin];
    const near = all.filter(
      ({ outline: { bounds: b } }) => b[0] <= home[2] && b[1] <= home[3] && b[2] >= home[0] && b[3] >= home[1],
    );

    const footprint = new Footprint(
      home,
      near.map(({ outline }) => outline),
    );

    const { plane } = graph.metric;
    const { triangles, hull, twins } = graph.facesOf(space);
    const anchors = this.#anchors;
    const region = this.#region;
    for (let first = 0; first < triangles.length; first += 3) {
      const a = triangles[first];
      const b = triangles[first + 1];
      const c = triangles[first + 2];
      if ((anchors[a] & anchors[b] & anchors[c]) === FAR) continue;
      region.setCircle(plane, a, b, c);
      const { box } = region;
      const atHome = box[0] > home[0] && box[1] > home[1] && box[2] < home[2] && box[3] < home[3];
      if (!atHome || footprint.mayMeet(box)) this.#test(atHome ? near : all, a, b, c);
    }
    for (let i = 0; i < hull.length; i++) {
      const [from, to] = [hull[i], hull[(i + 1) % hull.length]];
      if ((anchors[from] & anchors[to]) === FAR) continue;
      region.setHalfPlane(plane, from, to);
      this.#test(all, from, to, to);
    }

    // Points in no triangle have no circles to go by.
    const loose = triangles.length === 0 ? [...table.hostedSlotsIn(space)] : twins.map((slot) => anchors[slot]);
    for (const { peer, outline, scouts } of all) {
      const slots = [...scouts, ...loose, ...parts.near.reaching(space, outline)].filter((slot) => slot !== FAR);
      // A search of no hops leaves each slot once.
      peer.scouts.set(space, Array.from(parts.search.byEdges(graph, slots, 0)));
    }
  }

  #test(candidates: Candidate[], a: number, b: number, c: number): void {
    const anchors = this.#anchors;
    for (let i = 0; i < candidates.length; i++) {
      const { outline, scouts } = candidates[i];
      if (!this.#region.meets(outline) || scouts.has(a) || scouts.has(b) || scouts.has(c)) continue;
      // Any one corner has an edge to some point inside the circle, so triangles can share a scout.
      const hosted = anchors[a] === a ? a : anchors[b] === b ? b : anchors[c] === c ? c : FAR;
      if (hosted === FAR) scouts.add(anchors[a]).add(anchors[b]).add(anchors[c]);
      else scouts.add(hosted);
    }
  }

  #findAnchors({ table, graph }: Parts, { slots, k }: Space): void {
    const { start, adjacent, size } = graph;
    this.#anchors = atLeast(this.#anchors, size);
    const anchors = this.#anchors;
    let outside: number[] = [];
    for (const slot of slots) {
      anchors[slot] = table.owner[slot] === HOSTED ? slot : FAR;
      if (anchors[slot] === FAR) outside.push(slot);
    }
    for (let hop = 0; hop < k; hop++) {
      const ring: number[] = [];
      const beyond: number[] = [];
      for (const slot of outside) {
        let edge = start[slot];
        while (edge < start[slot + 1] && anchors[adjacent[edge]] === FAR) edge++;
        if (edge < start[slot + 1]) ring.push(slot, anchors[adjacent[edge]]);
        else beyond.push(slot);
      }
      for (let i = 0; i < ring.length; i += 2) anchors[ring[i]] = ring[i + 1];
      outside = beyond;
    }
  }
}
