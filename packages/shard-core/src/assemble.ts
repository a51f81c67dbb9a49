import { HopSearch, shapeOf } from '@kiwano/geometry';
import { Balancer } from './balance/balancer.ts';
import { SpaceBalancer } from './balance/space-balancer.ts';
import { Zone } from './balance/zone.ts';
import { Announcer } from './border/announcer.ts';
import { Borders } from './border/borders.ts';
import { OutBorder } from './border/out-border.ts';
import type { Peer } from './border/peer.ts';
import { Peers } from './border/peers.ts';
import { Discovery } from './discovery/discovery.ts';
import { HashRanges } from './discovery/hash-ranges.ts';
import { HostDirectory } from './discovery/host-directory.ts';
import { Fences } from './hosting/fences.ts';
import { HostedAvatars } from './hosting/hosted-avatars.ts';
import { Inputs } from './hosting/inputs.ts';
import { Inserts } from './hosting/inserts.ts';
import { ProxyRoutes } from './hosting/proxy-routes.ts';
import { Relay } from './hosting/relay.ts';
import { ViewRequests } from './hosting/view-requests.ts';
import { NearRule } from './near/near-rule.ts';
import type { ShardOutput } from './output.ts';
import type { ShardSettings } from './settings.ts';
import { Spaces } from './spaces/space.ts';
import { SpaceGraphs } from './spaces/space-graphs.ts';
import { AvatarTable } from './table/avatar-table.ts';
import { PositionRounder } from './table/position-rounder.ts';
import { ShardTime } from './time.ts';
import { Departures } from './transfer/departures.ts';
import { Teleports } from './transfer/teleports.ts';
import { Triangulator } from './triangulator.ts';
import type { ViewRule } from './views/view-rule.ts';
import type { ViewSink } from './views/view-sink.ts';
import { ViewUpdater } from './views/view-updater.ts';
import { Views } from './views/views.ts';

/** What the core's parts call of the features, which can be made only after those parts. */
export interface FeatureHooks {
  readonly viewRules: ViewRule[];
  viewSink: ViewSink | undefined;
  renumber(newSlots: Int32Array): void;
  borderSlots(peer: Peer): number[];
}

/** Creates the parts of a shard. Each is given the earlier ones that it uses, so this is also their order of dependence. */
export function assemble(id: string, settings: ShardSettings, output: ShardOutput, hooks: FeatureHooks) {
  const time = new ShardTime(settings.tickHz);
  const shape = shapeOf(settings.geometry);
  const search = new HopSearch();
  const table = new AvatarTable(new Spaces(settings));
  const graph = new SpaceGraphs(table, settings.geometry);
  const rounder = new PositionRounder(settings);
  const views = new Views(table);
  const peers = new Peers();

  const routes = new ProxyRoutes({ settings, time, table, output });
  const relay = new Relay({ id, time, peers, routes, output });
  const hosted = new HostedAvatars({ id, time, table, routes, relay });
  const outBorder = new OutBorder({ time, table, shape, peers, hosted });
  const inserts = new Inserts({ time, routes, table, peers, hosted, outBorder });
  const viewRequests = new ViewRequests({ views, rounder, routes });
  const fences = new Fences({ id, time, table, peers, relay });
  const inputs = new Inputs({
    settings,
    time,
    table,
    views,
    routes,
    relay,
    fences,
    hosted,
    outBorder,
    viewRequests,
    hooks,
  });

  const renumber = (newSlots: Int32Array): void => {
    for (const holder of [views, ...peers.values(), hooks]) holder.renumber(newSlots);
  };
  const triangulator = new Triangulator({ time, table, graph, search, renumber });
  const near = new NearRule({ table, shape, graph, peers });
  const viewUpdater = new ViewUpdater({ settings, table, graph, near, search, views, rounder, routes, hooks });

  const departures = new Departures({
    time,
    table,
    graph,
    search,
    views,
    rounder,
    routes,
    hosted,
    outBorder,
    inputs,
    inserts,
  });
  const ranges = new HashRanges(id, peers);
  const directory = new HostDirectory({ time, table, peers, ranges });
  const teleports = new Teleports({ directory, table, shape, graph, triangulator, views, peers, routes, departures });
  const discovery = new Discovery({ settings, time, table, shape, graph, search, peers, near, directory });
  const balancer = new Balancer({ settings, time, table, shape, graph, views, peers, routes, discovery, departures });
  const moving = { settings, time, table, shape, peers, ranges, routes, discovery, departures };
  const spaceBalancer = new SpaceBalancer({ id, ...moving });
  const zone = new Zone({ ...moving, graph, balancer, spaceBalancer });
  const borders = new Borders({ settings, time, table, graph, search, peers, hooks });
  const announcer = new Announcer({
    table,
    peers,
    relay,
    outBorder,
    borders,
    departures,
    discovery,
    balancer,
    spaceBalancer,
    output,
  });

  return {
    ...{
      id,
      settings,
      time,
      shape,
      graph,
      table,
      rounder,
      views,
      peers,
      routes,
      relay,
      directory,
      fences,
      hosted,
      outBorder,
      inserts,
      viewRequests,
    },
    ...{ inputs, triangulator, viewUpdater, departures, teleports, balancer, zone, discovery, borders, announcer },
  };
}
