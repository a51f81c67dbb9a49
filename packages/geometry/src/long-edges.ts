/** Without a cap, one avatar in the middle of a ring would make everyone a neighbor of everyone. */
const MAX_KEPT_EDGES = 16;

export interface Adjacency {
  readonly size: number;
  readonly start: Int32Array;
  readonly linkEnd: Int32Array;
  readonly adjacent: Int32Array;
}

interface Measured extends Adjacency {
  squaredLength(a: number, b: number): number;
}

function isShortestEdge(graph: Measured, slot: number, length: number): boolean {
  const { start, adjacent } = graph;
  for (let edge = start[slot]; edge < start[slot + 1]; edge++) {
    if (graph.squaredLength(slot, adjacent[edge]) < length) return false;
  }
  return true;
}

const shortest = new Float64Array(MAX_KEPT_EDGES + 1);

/** By insertion into the few that are kept. */
function longestKeptAt(graph: Measured, slot: number): number {
  shortest.fill(Infinity);
  for (let edge = graph.start[slot]; edge < graph.start[slot + 1]; edge++) {
    const length = graph.squaredLength(slot, graph.adjacent[edge]);
    let rank = MAX_KEPT_EDGES;
    for (; rank > 0 && shortest[rank - 1] > length; rank--) shortest[rank] = shortest[rank - 1];
    shortest[rank] = length;
  }
  return shortest[MAX_KEPT_EDGES - 1];
}

/** Moves the edge at `edge` behind the links of `slot`. */
function demote({ linkEnd, adjacent }: Adjacency, slot: number, edge: number): void {
  const last = --linkEnd[slot];
  const other = adjacent[edge];
  adjacent[edge] = adjacent[last];
  adjacent[last] = other;
}

/**
 * Leaves as links the edges that both ends count among their 16 shortest, or either end as its shortest.
 * Edges of equal length share their fate, so the result does not depend on the order of slots.
 */
export function cutLongEdges(graph: Measured): void {
  const { size, start, linkEnd, adjacent } = graph;
  for (let slot = 0; slot < size; slot++) {
    if (start[slot + 1] - start[slot] <= MAX_KEPT_EDGES) continue;
    const longestKept = longestKeptAt(graph, slot);
    for (let edge = linkEnd[slot] - 1; edge >= start[slot]; edge--) {
      const other = adjacent[edge];
      const length = graph.squaredLength(slot, other);
      if (length <= longestKept || isShortestEdge(graph, other, length)) continue;
      demote(graph, slot, edge);
      demote(graph, other, adjacent.indexOf(slot, start[other]));
    }
  }
}
