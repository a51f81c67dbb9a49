export { type DevFleet, startDevFleet } from './dev-fleet.ts';
