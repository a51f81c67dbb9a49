import type { LinkKind } from '@kiwano/rpc/messages';
import { ArbiterToProxy, ProxyToArbiter } from './messages.pb.ts';

export const ARBITER_LINK: LinkKind<ProxyToArbiter, ArbiterToProxy> = {
  name: 'ArbiterLink',
  fromDialer: ProxyToArbiter,
  toDialer: ArbiterToProxy,
};
