export { Allocator, type Fleet } from './allocator.ts';
export { addAllocatorRoutes } from './routes.ts';
export { startAllocator } from './start-allocator.ts';
