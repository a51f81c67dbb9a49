export { Allocator, type Fleet } from './allocator.ts';
export { HttpError } from './http-error.ts';
export { addAllocatorRoutes } from './routes.ts';
export { startAllocator } from './start-allocator.ts';
