export type { Carrier } from './carriers.ts';
export type { Carriage, Outlet } from './outlet.ts';
export { Relay } from './relay.ts';
export type { RelayOutput, RelaySettings } from './relay-state.ts';
export type { Session } from './session.ts';
