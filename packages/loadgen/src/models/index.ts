export { type CrowdOptions, createCrowd, MODELS, type Model } from './create-crowd.ts';
export type { Crowd } from './crowd.ts';
export { MOVE_INTERVAL_MS, MoveSchedule } from './move-schedule.ts';
export { crowdOnSphere, ORIGIN, type Place } from './on-sphere.ts';
export { seededRandom } from './seeded-random.ts';
