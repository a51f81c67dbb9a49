export { Caller } from './channel.ts';
export { encode, SHARD_SERVICE } from './encoding.ts';
export { FleetSecurity } from './fleet-security.ts';
export {
  type OperatorServiceServer,
  OperatorServiceService as OPERATOR_SERVICE,
} from './generated/kiwano/v1/operator_service.ts';
export {
  ArbiterServiceService as ARBITER_SERVICE,
  type DispatcherServiceServer,
  DispatcherServiceService as DISPATCHER_SERVICE,
  type OrderRequest,
  type ShardServiceServer,
  type SimulatorServiceServer,
  SimulatorServiceService as SIMULATOR_SERVICE,
} from './generated/kiwano/v1/services.ts';
export { SILENCE_MS } from './link.ts';
export { Links } from './links.ts';
export { type RpcServer, serve } from './server.ts';
