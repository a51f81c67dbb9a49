export { Allocator } from './allocator.ts';
export type { ApiFeature } from './feature.ts';
export { HttpError, refuse } from './http-error.ts';
export { Patience } from './patience.ts';
export { pendingLimit } from './pending-limit.ts';
export { geometryOf, readPosition, worldGeometry } from './positions.ts';
export { addAllocatorRoutes } from './routes.ts';
export { API_ERRORS, coordinate, count, ERROR, ID_QUERY, id, ONE_PAIR, obeying, position } from './schemas.ts';
export { LATE_MS, ShardCaller } from './shard-caller.ts';
