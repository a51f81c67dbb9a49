export { Caller } from './channel.ts';
export { FleetSecurity } from './fleet-security.ts';
export { acceptedLinks, grpcNetwork, serveRole } from './grpc-network.ts';
export { Links } from './links.ts';
export type { RpcServer } from './server.ts';
