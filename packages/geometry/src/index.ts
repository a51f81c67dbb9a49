export { DelaunayGraph } from './delaunay-graph.ts';
export type { Region } from './empty-region.ts';
export { globalNeighbors, offsetPoints, type Placed } from './global-neighbors.ts';
export { HopSearch } from './hop-search.ts';
export { Outline } from './outline.ts';
export { atLeast, type Point, type Points } from './points.ts';
export { type Geometry, type Space, spaceOf } from './space.ts';
export { SLOT_BITS, spatialOrder } from './spatial-order.ts';
export { hashText, offsetX, offsetY } from './tie-break.ts';
