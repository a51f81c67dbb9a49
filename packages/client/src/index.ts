export { connect } from './connect.ts';
export { KiwanoError, type KiwanoErrorCode } from './error.ts';
export { connectGateway } from './gateway/connect-gateway.ts';
export type { Gateway, GatewayAvatar, GatewayEvents, GatewayOptions } from './gateway/types.ts';
export type { Avatar, AvatarEvents, ConnectOptions, Neighbor, Pose, World } from './types.ts';
