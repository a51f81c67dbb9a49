import type { Feature } from '../feature.ts';
import { GatewayConnection } from './proxy/gateway-connection.ts';
import { Gateways } from './proxy/gateways.ts';
import { GATEWAY_SETTINGS } from './settings.ts';
import { GatewayStreams } from './shard/gateway-streams.ts';

/** Trusted connections that carry many avatars, and get one merged view for all of them. */
export const GATEWAY: Feature = {
  name: 'gateway',
  settings: GATEWAY_SETTINGS,
  shard: (core) => new GatewayStreams(core),
  proxy(core) {
    const gateways = new Gateways(core);
    return {
      greet: (message, link) =>
        message.type === 'gateway' ? new GatewayConnection(core, gateways, link, message) : undefined,
      sinkFrame: (shard, frame, unixMs) => gateways.receive(shard, frame, unixMs),
      shardDown: (shard) => gateways.shardDown(shard),
    };
  },
};
