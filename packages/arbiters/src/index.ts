export { dealOut, replicasAt } from './areas.ts';
export { type Candidate, Field, freeOf } from './field.ts';
export { centerOf } from './map.ts';
export { type Call, callsForHelp, Roamer } from './roaming.ts';
