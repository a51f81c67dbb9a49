// The types from which `protocolSchema` starts.
import type { ClientMessage, GatewayMessage, ServerMessage } from '../packages/protocol/src/messages.ts';
import type { LatLng, Point } from '../packages/protocol/src/positions.ts';

export interface Plane {
  ClientMessage: ClientMessage<Point>;
  GatewayMessage: GatewayMessage<Point>;
  ServerMessage: ServerMessage<Point>;
}

export interface Sphere {
  ClientMessage: ClientMessage<LatLng>;
  GatewayMessage: GatewayMessage<LatLng>;
  ServerMessage: ServerMessage<LatLng>;
}
