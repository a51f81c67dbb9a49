import type { ProxyRoute } from '../hosting/proxy-route.ts';
import { HOSTED } from '../table/avatar-table.ts';
import type { Balancer } from './balancer.ts';
import { evacuate, type ResizingParts, Split } from './resizing.ts';
import type { SpaceBalancer } from './space-balancer.ts';

interface Parts extends ResizingParts {
  balancer: Balancer;
  spaceBalancer: SpaceBalancer;
}

type Change = { kind: 'balance' } | { kind: 'split'; split: Split } | { kind: 'merge' } | { kind: 'drain' };

const BALANCE: Change = { kind: 'balance' };

/** What becomes of this shard's zone: it is balanced with its neighbors, split, merged into them, or drained. */
export class Zone {
  splits = 0;
  readonly #parts: Parts;
  #change: Change = BALANCE;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get draining(): boolean {
    return this.#change.kind === 'drain';
  }

  /** Gives half of the zone to an idle shard from the next tick on. Returns false if that cannot be done now. */
  split(to: string): boolean {
    const { table, peers } = this.#parts;
    const peer = peers.receivers().find(({ id, status }) => id === to && status?.hosted === 0);
    if (!peer || this.#change.kind !== 'balance' || table.hostedCount - table.countUnlinked(HOSTED) < 2) return false;
    if (!this.#occupiedRoutes().some((route) => peer.canHost(route))) return false;
    this.#change = { kind: 'split', split: new Split(peer, () => this.splits++) };
    return true;
  }

  /** Gives the zone to the shards around it at the next tick, and becomes idle. Returns false if some avatar would stay. */
  merge(): boolean {
    const active = this.#parts.peers.receivers().filter(({ status }) => status?.hosted);
    if (this.draining || this.#change.kind === 'merge' || active.length === 0) return false;
    if (!this.#occupiedRoutes().every((route) => active.some((peer) => peer.canHost(route)))) return false;
    this.#change = { kind: 'merge' };
    return true;
  }

  /** Gives everything away, also whatever still arrives. */
  drain(): void {
    this.#change = { kind: 'drain' };
  }

  /** Sends away the avatars that are to go in this tick. */
  step(): void {
    const parts = this.#parts;
    const change = this.#change;
    let goesOn = change.kind === 'drain';
    if (parts.table.hostedCount > 0) {
      if (change.kind === 'balance') this.#balance();
      else if (change.kind === 'split') goesOn = change.split.step(parts);
      else evacuate(parts, change.kind);
    }
    if (!goesOn) this.#change = BALANCE;
  }

  /** Each goes by loads that the other is about to change, so only one sends in a tick. */
  #balance(): void {
    const { table, balancer, spaceBalancer } = this.#parts;
    const before = table.hostedCount;
    spaceBalancer.run();
    if (table.hostedCount === before) balancer.run();
  }

  #occupiedRoutes(): ProxyRoute[] {
    return [...this.#parts.routes.all()].filter(({ sessions }) => sessions.size > 0);
  }
}
