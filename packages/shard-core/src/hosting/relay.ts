import type { Relayed } from '@kiwano/rpc/messages';
import type { Peer } from '../border/peer.ts';
import type { Peers } from '../border/peers.ts';
import type { ShardOutput } from '../output.ts';
import type { ShardTime } from '../time.ts';
import type { ProxyRoutes } from './proxy-routes.ts';

/** A shard stays a proxy's home for so long after the proxy has chosen another, until all have heard of that one. */
const FORMER_HOME_MS = 2000;

/** A proxy dials a shard as soon as it hears of a handover. This is for when that news was lost. */
const REMIND_MS = 500;

interface Parts {
  id: string;
  time: ShardTime;
  peers: Peers;
  routes: ProxyRoutes;
  output: ShardOutput;
}

type Cargo = Partial<Pick<Relayed, 'mail' | 'frames' | 'feature' | 'dial'>>;

/**
 * Reaches any proxy, also one that has no link to this shard. Each proxy keeps a link to one shard, its home, and
 * every shard knows every proxy's home.
 */
export class Relay {
  readonly #parts: Parts;
  /** Those whose home this is, and until when. */
  readonly #homed = new Map<string, number>();
  #changed = false;
  #remindedMs = -Infinity;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  everyProxy(): Set<string> {
    const { peers, routes } = this.#parts;
    return new Set([...routes.linkedIds(), ...[...peers.values()].flatMap(({ homed }) => homed.proxies)]);
  }

  /** Those that cannot reach some shard. */
  cutOffProxies(): string[] {
    return [...this.#ownCutOff(), ...[...this.#parts.peers.values()].flatMap(({ homed }) => homed.cutOff)];
  }

  /** `via` is a shard that hosts an avatar of the proxy. Returns false if no way to the proxy is known. */
  send(proxy: string, cargo: Cargo, via?: string): boolean {
    const { peers, routes } = this.#parts;
    if (routes.find(proxy)?.state === 'up') return this.#deliver(proxy, cargo);
    const host = via === undefined ? undefined : peers.get(via);
    const peer = host && !host.status?.leaving ? host : this.#homeOf(proxy);
    if (peer) this.#pass(peer, { ...cargo, proxy, last: peer !== host });
    return !!peer || this.#deliver(proxy, cargo);
  }

  /** It is passed on once more at most. */
  receive({ proxy, last, ...cargo }: Relayed): void {
    if (last) this.#deliver(proxy, cargo);
    else this.send(proxy, cargo);
  }

  /** What a proxy has last said of its link, or that the link is down. */
  setHome(proxy: string, home: boolean, linked: boolean): void {
    const untilMs = this.#homed.get(proxy);
    if (!home && untilMs === undefined) return;
    this.#changed = true;
    if (!linked) this.#homed.delete(proxy);
    else this.#homed.set(proxy, home ? Infinity : Math.min(untilMs as number, this.#parts.time.nowMs + FORMER_HOME_MS));
  }

  tell(peer: Peer): void {
    peer.outbox.homed = { proxies: [...this.#homed.keys()], cutOff: this.#ownCutOff() };
  }

  /** Call right before the peers' packets are sent. */
  announce(): void {
    for (const [proxy, untilMs] of this.#homed)
      if (untilMs <= this.#parts.time.nowMs) this.#changed = this.#homed.delete(proxy);
    if (this.#changed) for (const peer of this.#parts.peers.values()) this.tell(peer);
    this.#changed = false;
    this.#remind();
  }

  /** Without a link, a proxy could not tell this shard to let go of an avatar that has left. */
  #remind(): void {
    const { id, time, routes } = this.#parts;
    if (time.nowMs - this.#remindedMs < REMIND_MS) return;
    this.#remindedMs = time.nowMs;
    for (const { id: proxy, state, sessions } of routes.all()) {
      const home = (state === 'awaited' || state === 'broken') && sessions.size > 0 && this.#homeOf(proxy);
      if (home) this.#pass(home, { proxy, last: true, dial: id });
    }
  }

  #ownCutOff(): string[] {
    return [...this.#homed.keys()].filter((proxy) => this.#parts.routes.find(proxy)?.unreachable.length);
  }

  #homeOf(proxy: string): Peer | undefined {
    const homes = [...this.#parts.peers.values()].filter(({ homed }) => homed.proxies.includes(proxy));
    return homes.find(({ status }) => !status?.leaving) ?? homes[0];
  }

  /** A feature's message goes at once. Mail and frames go with the changes that they belong to. */
  #pass(peer: Peer, relayed: Relayed): void {
    if (relayed.feature) this.#parts.output.toPeer(peer.id, { body: { $case: 'relayed', value: relayed } });
    else peer.outbox.relayed.push(relayed);
  }

  #deliver(proxy: string, { mail, frames, feature, dial }: Cargo): boolean {
    const { routes } = this.#parts;
    const route = routes.find(proxy);
    if (!route || route.away) return false;
    if (mail) route.mail.push(mail);
    if (frames) route.frames.raw(frames);
    if (feature) routes.send(route, { body: { $case: 'feature', value: feature } });
    if (dial) routes.send(route, { body: { $case: 'dial', value: dial } });
    return true;
  }
}
