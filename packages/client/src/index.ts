export { connect } from './connect.ts';
export { KiwanoError, type KiwanoErrorCode } from './error.ts';
export type { Avatar, AvatarEvents, ConnectOptions, Neighbor, Pose, World } from './types.ts';
