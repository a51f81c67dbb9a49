import type { Feature } from '../feature.ts';
import { ProxyMessaging } from './proxy/proxy-messaging.ts';
import { MESSAGING_SETTINGS } from './settings.ts';
import { ShardMessaging } from './shard/shard-messaging.ts';

/** Messages to groups and places, and presence in groups. */
export const MESSAGING: Feature = {
  name: 'messaging',
  settings: MESSAGING_SETTINGS,
  shard: (core) => new ShardMessaging(core),
  proxy: (core) => new ProxyMessaging(core),
};
