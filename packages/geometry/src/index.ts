export { compactHalf } from './compact-half.ts';
export { DelaunayGraph } from './delaunay-graph.ts';
export { EmptyRegion } from './empty-region.ts';
export { globalNeighbors, offsetPoints, type Placed } from './global-neighbors.ts';
export { HopSearch } from './hop-search.ts';
export { Outline } from './outline.ts';
export { atLeast, barycenterOf, type Point, type Points, squaredDistance, squaredDistanceTo } from './points.ts';
export { SLOT_BITS, spatialOrder } from './spatial-order.ts';
export { offsetX, offsetY } from './tie-break.ts';
