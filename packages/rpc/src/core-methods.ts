import { ProxyToShard, ShardToProxy, ShardToShard } from './generated/kiwano/v2/envelope.pb.ts';
import type { FeatureMessage } from './generated/kiwano/v2/relay.pb.ts';
import { OrderReply, OrderRequest, RouteReply, RouteRequest } from './generated/kiwano/v2/services.pb.ts';
import { type Call, type Codec, encode, type LinkKind } from './methods.ts';

export const PEER_LINK: LinkKind<ShardToShard, ShardToShard> = {
  name: 'PeerLink',
  fromDialer: ShardToShard,
  toDialer: ShardToShard,
};

export const PROXY_LINK: LinkKind<ProxyToShard, ShardToProxy> = {
  name: 'ProxyLink',
  fromDialer: ProxyToShard,
  toDialer: ShardToProxy,
};

/** From a dispatcher to a shard. */
export const ORDER: Call<OrderRequest, OrderReply> = {
  name: 'Order',
  request: OrderRequest,
  reply: OrderReply,
  timeoutMs: 1000,
};

/** From a proxy to a dispatcher. A join waits no longer, since the barycenters last seen are nearly as good. */
export const ROUTE: Call<RouteRequest, RouteReply> = {
  name: 'Route',
  request: RouteRequest,
  reply: RouteReply,
  timeoutMs: 300,
};

/** A feature's message, in the form that the three envelopes share. */
export function featureEnvelope<Message>(
  feature: string,
  codec: Codec<Message>,
  message: Message,
): { body: { $case: 'feature'; value: FeatureMessage } } {
  return { body: { $case: 'feature', value: { feature, payload: encode(codec, message) } } };
}
