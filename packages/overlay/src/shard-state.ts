import { type DelaunayGraph, HopSearch, type Space, spaceOf } from '@kiwano/geometry';
import type { FrameBatch, PeerPacket } from '@kiwano/rpc/messages';
import type { Avatar } from './avatar.ts';
import { AvatarTable } from './avatar-table.ts';
import { Carriers } from './carriers.ts';
import { Inputs } from './inputs.ts';
import { OutBorder } from './out-border.ts';
import type { Peer } from './peer.ts';
import { ProxyRoutes } from './proxy-routes.ts';
import { Stage } from './reach/stage.ts';
import type { OverlaySettings } from './settings.ts';
import { Departures, type TransferReason } from './transfers.ts';
import { Lens } from './views/lens.ts';
import { Views } from './views/views.ts';

export type TickPhase = 'inputs' | 'triangulate' | 'views' | 'transfers' | 'borders' | 'send';

export interface ShardOutput {
  toPeer(id: string, packet: PeerPacket): void;
  toProxy(id: string, batch: FrameBatch): void;
  /** Marks the end of each phase of a tick, for a caller that has a clock. */
  phaseDone?(phase: TickPhase): void;
}

/** How the caller's ticks are going. */
export interface Pace {
  /** The share of the tick budget in use. */
  busy: number;
  lateForMs: number;
}

export interface ShardCounts {
  inserts: number;
  splits: number;
  transfers: Record<TransferReason, number>;
}

/** What the parts of a shard share. */
export class ShardState {
  readonly id: string;
  readonly settings: OverlaySettings;
  readonly output: ShardOutput;
  nowMs = 0;
  /** The time between the last two ticks, which grows under overload. */
  tickMs: number;
  pace: Pace = { busy: 0, lateForMs: 0 };

  readonly table = new AvatarTable();
  readonly space: Space;
  readonly graph: DelaunayGraph;
  /** False while the graph's slots mean nothing: before the first avatar, and on an idle shard. */
  graphIsUsable = false;
  readonly search = new HopSearch();
  readonly peers = new Map<string, Peer>();
  readonly routes: ProxyRoutes = new ProxyRoutes(this);
  readonly outBorder: OutBorder = new OutBorder(this);
  readonly inputs: Inputs = new Inputs(this);
  readonly departures: Departures = new Departures(this);
  readonly views: Views = new Views(this.table);
  readonly carriers: Carriers = new Carriers(this);
  readonly stage: Stage = new Stage(this);
  readonly lens: Lens;

  /** Hosted avatars that moved, and that were inserted, since teleports were last looked for. */
  readonly movers: Avatar[] = [];
  readonly newcomers: Avatar[] = [];
  /** When an avatar or a late input was last passed on. */
  lastHandoverMs = -Infinity;
  readonly counts: ShardCounts = {
    inserts: 0,
    splits: 0,
    transfers: { majority: 0, balance: 0, island: 0, teleport: 0, split: 0, drain: 0 },
  };

  constructor(id: string, settings: OverlaySettings, output: ShardOutput) {
    this.id = id;
    this.settings = settings;
    this.output = output;
    this.tickMs = 1000 / settings.tickHz;
    this.space = spaceOf(settings.geometry);
    this.graph = this.space.createGraph();
    this.lens = new Lens(settings);
  }

  /**
   * How long to wait for what another shard is about to send: a host's word on hearsay, or a forwarded input.
   * It also covers the time that a lost shard's avatars need to be inserted again.
   */
  get patienceMs(): number {
    return 1200 + 3 * this.tickMs;
  }

  /** The peers that are staying. Each can be given the avatars that it `canHost`. */
  receivers(): Peer[] {
    return [...this.peers.values()].filter(({ status }) => status && !status.leaving);
  }
}
