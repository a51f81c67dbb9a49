import type { TokenChecker } from '@kiwano/auth/claims';
import type { Limits, WorldSettings } from '@kiwano/protocol';
import type { Registry } from '@kiwano/registry/pure';
import type { Codec, Network } from '@kiwano/rpc/messages';
import type { Clock, Log, Meter, Settings } from '@kiwano/runtime/pure';
import type { Admission } from './admission/admission.ts';
import type { ProxyCounts } from './counts.ts';
import type { ProxyFeature } from './feature.ts';
import type { OwnNews } from './player/own-news.ts';
import type { Players } from './player/players.ts';
import type { Requests } from './player/requests.ts';
import type { ServerFields } from './player/server-fields.ts';
import type { Teleports } from './player/teleports.ts';
import type { Travels } from './player/travels.ts';
import type { Sessions } from './session/sessions.ts';
import type { ShardLinks } from './session/shard-links.ts';

/** What a proxy offers to its features. Each takes the members that it uses. */
export interface ProxyContext {
  readonly id: string;
  readonly settings: Settings;
  readonly limits: Limits;
  /** Its timers end when the proxy stops. */
  readonly clock: Clock;
  readonly meter: Meter;
  readonly log: Log;
  readonly registry: Registry;
  readonly network: Network;
  readonly tokens: TokenChecker;
  readonly counts: ProxyCounts;
  readonly sessions: Sessions;
  readonly players: Players;
  readonly teleports: Teleports;
  readonly travels: Travels;
  readonly serverFields: ServerFields;
  readonly ownNews: OwnNews;
  readonly admission: Admission;
  readonly requests: Requests;
  /** For a `welcome`. */
  world(): WorldSettings;
  /** The open links, and the shards to which one can be opened. A link closes unless it is used or `needsShard` keeps it. */
  readonly links: ShardLinks;
  /** To the same feature on a shard. It opens the link if need be. */
  toShard<Message>(id: string, codec: Codec<Message>, message: Message): void;
}

export interface ProxyFeatureFactory {
  name: string;
  create(context: ProxyContext): ProxyFeature;
}
