import type { WorldShape } from '@kiwano/geometry';
import type { CallHandler, Codec } from '@kiwano/rpc/messages';
import type { Peer } from './border/peer.ts';
import type { Peers } from './border/peers.ts';
import type { HostDirectory } from './discovery/host-directory.ts';
import type { ProxyRoutes } from './hosting/proxy-routes.ts';
import type { Relay } from './hosting/relay.ts';
import type { ShardSettings } from './settings.ts';
import type { SpaceGraphs } from './spaces/space-graphs.ts';
import type { ShardSummary } from './summary.ts';
import type { Avatar } from './table/avatar.ts';
import type { AvatarTable } from './table/avatar-table.ts';
import type { PositionRounder } from './table/position-rounder.ts';
import type { ShardTime } from './time.ts';
import type { Departures } from './transfer/departures.ts';
import type { ViewRule } from './views/view-rule.ts';
import type { ViewSink } from './views/view-sink.ts';
import type { Views } from './views/views.ts';

/** What a shard offers to its features. Each takes the members that it uses. */
export interface ShardContext {
  readonly id: string;
  readonly settings: ShardSettings;
  readonly time: ShardTime;
  readonly table: AvatarTable;
  readonly shape: WorldShape;
  readonly graph: SpaceGraphs;
  readonly triangulator: { readonly usable: boolean };
  readonly views: Views;
  /** Those of all features. */
  readonly viewRules: readonly ViewRule[];
  readonly rounder: PositionRounder;
  readonly routes: ProxyRoutes;
  readonly relay: Pick<Relay, 'send' | 'everyProxy'>;
  readonly peers: Peers;
  readonly directory: Pick<HostDirectory, 'betterInformed' | 'holdersOf'>;
  readonly departures: Pick<Departures, 'send'>;
  summary(): ShardSummary;
  /** Takes a hosted avatar out of the world, as its proxy would. */
  drop(avatar: Avatar): void;
  /** To the same feature on another shard, or on a proxy. */
  toPeer<Message>(id: string, codec: Codec<Message>, message: Message): void;
  toProxy<Message>(id: string, codec: Codec<Message>, message: Message): void;
  /** Also to a proxy that has no link to this shard, which takes it for another shard's. False if no way is known. */
  toAnyProxy<Message>(id: string, codec: Codec<Message>, message: Message): boolean;
}

/** A feature's part on a shard. While nobody uses the feature, each of these must return at once. */
export interface ShardFeature {
  readonly viewRule?: ViewRule;
  readonly viewSink?: ViewSink;
  /** Answers to other roles. */
  readonly calls?: CallHandler[];
  peerUp?(id: string): void;
  peerDown?(id: string): void;
  proxyUp?(id: string): void;
  proxyDown?(id: string): void;
  /** What the same feature has sent with `toPeer`, or from a proxy with `toShard`. */
  fromPeer?(peer: Peer, payload: Uint8Array): void;
  fromProxy?(proxy: string, payload: Uint8Array): void;
  outlineChanged?(peer: Peer): void;
  /** Slots that a peer gets beyond the border, if they are hosted. Set the table's `viewsStale` when they change. */
  borderSlots?(peer: Peer): number[];
  /** The table has been sorted, and each slot has a new number. */
  renumber?(newSlots: Int32Array): void;
  /** In each tick, once the views are up to date. The table's `changes` still say what happened since the last. */
  tick?(unixMs: number): void;
  /** In each tick, when avatars may be sent to other shards. */
  transfer?(): void;
}

export interface ShardFeatureFactory {
  name: string;
  create(context: ShardContext): ShardFeature;
}
