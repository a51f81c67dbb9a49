export type { Camera, CameraEvents, WatchOptions } from './camera/types.ts';
export { watch } from './camera/watch.ts';
export { connect } from './connect.ts';
export type { Duty, DutyOptions } from './duty-types.ts';
export { KiwanoError, type KiwanoErrorCode } from './error.ts';
export { connectGateway } from './gateway/connect-gateway.ts';
export type { AvatarFields, Gateway, GatewayAvatar, GatewayEvents, GatewayOptions } from './gateway/types.ts';
export { type Prediction, predict } from './predict.ts';
export type {
  Area,
  Avatar,
  AvatarEvents,
  ConnectOptions,
  Density,
  LatLng,
  Neighbor,
  Point,
  Pose,
  World,
  WorldObject,
} from './types.ts';
