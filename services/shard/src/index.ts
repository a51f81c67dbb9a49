import { type FleetContext, shardFeatures } from '@kiwano/features';
import type { ShardReport } from '@kiwano/registry/pure';
import { acceptedLinks, FleetSecurity, Links, type RpcServer, serveRole } from '@kiwano/rpc';
import {
  logged,
  PEER_LINK,
  PROXY_LINK,
  type ProxyToShard,
  type ShardToProxy,
  ShardToShard,
} from '@kiwano/rpc/messages';
import { newNodeId, type Role } from '@kiwano/runtime';
import { delay } from '@kiwano/runtime/pure';
import { Scheduler } from '@kiwano/shard-core';
import { Membership } from './membership.ts';
import { ShardMetrics } from './metrics.ts';

const DRAIN_POLL_MS = 50;

export interface ShardRole extends Role {
  readonly id: string;
  /** Resolves once it has finished another tick, or has stopped. */
  nextTick(): Promise<void>;
}

/** Wires a shard's scheduler to gRPC and the registry. */
class ShardService implements ShardRole {
  readonly id = newNodeId();
  readonly #context: FleetContext;
  readonly #security: FleetSecurity;
  readonly #scheduler: Scheduler;
  readonly #peers: Links<ShardToShard, ShardToShard>;
  readonly #proxies: Links<ProxyToShard, ShardToProxy>;
  readonly #awaitingTick: (() => void)[] = [];
  #membership: Membership | undefined;
  #server: RpcServer | undefined;
  #stopping = false;

  constructor(context: FleetContext) {
    const { id } = this;
    const { settings, log, clock } = context;
    this.#context = context;
    this.#security = new FleetSecurity(context);
    const metrics = new ShardMetrics(context);
    this.#scheduler = new Scheduler({
      id,
      settings,
      clock,
      features: (clock) => shardFeatures({ ...context, clock }),
      toPeer: (peer, message) => this.#peers.send(peer, message),
      toProxy: (proxy, message) => this.#proxies.send(proxy, message),
      borrowsFrames: true,
      phaseDone: (phase, seconds) => metrics.addPhase(phase, seconds),
      tickDone: (seconds) => {
        metrics.observeTick(seconds);
        this.#endWaits();
      },
      stalled: (forMs) => {
        log.warn({ forMs: Math.round(forMs) }, 'was frozen: giving up all avatars, and returning as idle');
        metrics.stalls++;
        for (const links of [this.#peers, this.#proxies]) links.breakAll('this shard was frozen');
      },
    });

    const { peerEvents, proxyEvents } = this.#scheduler;
    this.#peers = new Links({
      ...logged(peerEvents, log, 'a shard', 'peer'),
      self: id,
      security: this.#security,
      name: PEER_LINK.name,
      incoming: ShardToShard,
      outgoing: ShardToShard,
    });
    this.#proxies = acceptedLinks(id, PROXY_LINK, logged(proxyEvents, log, 'a proxy', 'proxy'));
    metrics.sample(this.#scheduler, { peer: this.#peers, proxy: this.#proxies });
  }

  async start(): Promise<void> {
    const { registry, log } = this.#context;
    const served = { links: [this.#peers, this.#proxies], calls: this.#scheduler.calls };
    const server = await serveRole(this.#security, served).catch(async (error: unknown) => {
      await this.stop({ drain: false });
      throw error;
    });
    this.#server = server;
    this.#membership = new Membership(
      registry,
      log,
      () => this.#report(server.address),
      (older) => this.#peers.dial(older),
    );
    log.info({ id: this.id, address: server.address }, 'shard listening');
  }

  ready(): boolean {
    return !this.#stopping && (this.#membership?.announced ?? false) && this.#peers.settled;
  }

  async nextTick(): Promise<void> {
    this.#scheduler.wake();
    if (!this.#stopping) await new Promise<void>((resolve) => this.#awaitingTick.push(resolve));
  }

  async stop({ drain }: { drain: boolean }): Promise<void> {
    this.#stopping = true;
    if (drain) await this.#drain();
    await this.#membership?.stop();
    this.#scheduler.stop();
    this.#endWaits();
    this.#peers.stop();
    this.#proxies.stop();
    this.#server?.close();
  }

  #endWaits(): void {
    for (const resolve of this.#awaitingTick.splice(0)) resolve();
  }

  async #drain(): Promise<void> {
    const { settings, log, clock } = this.#context;
    this.#scheduler.drain();
    this.#membership?.announceNow();
    const deadlineMs = clock.nowMs() + settings.drainTimeoutMs;
    while (!this.#scheduler.shard.drained && clock.nowMs() < deadlineMs) await delay(clock, DRAIN_POLL_MS);
    const { hosted } = this.#scheduler.shard.summary();
    if (hosted > 0) log.warn({ hosted }, 'no shard took over in time: the proxies will insert these avatars again');
  }

  #report(address: string): ShardReport {
    const { geometry, k } = this.#context.settings;
    return { ...this.#scheduler.load, id: this.id, address, geometry, k };
  }
}

export async function startShard(context: FleetContext): Promise<ShardRole> {
  const service = new ShardService(context);
  await service.start();
  return service;
}
