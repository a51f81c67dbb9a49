import { setTimeout as sleep } from 'node:timers/promises';
import type { ShardSummary } from '@kiwano/overlay';
import { fromSteps } from '@kiwano/protocol';
import type { ObjectStore, Registry, ShardReport } from '@kiwano/registry';
import { FleetSecurity, Links, OPERATOR_SERVICE, SHARD_SERVICE, type ShardServiceServer, serve } from '@kiwano/rpc';
import { FrameBatch, InputBatch, PeerPacket } from '@kiwano/rpc/messages';
import { advertisedAddress, bindError, joinHostPort, newNodeId, type Role, type RoleContext } from '@kiwano/runtime';
import { Engine } from './engine.ts';
import { Membership } from './membership.ts';
import { ShardMetrics } from './metrics.ts';
import { ObjectService } from './objects.ts';
import { OperatorDesk } from './operator-desk.ts';

/** Ticks that run late for less than this do not yet ask for another shard. */
const LATE_AFTER_MS = 1000;

const DRAIN_POLL_MS = 50;

/** Wires a shard's state machine to gRPC, the registry and the clock. */
class ShardService implements Role {
  readonly id = newNodeId();
  readonly #context: RoleContext;
  readonly #security: FleetSecurity;
  readonly #engine: Engine;
  readonly #peers: Links<PeerPacket, PeerPacket>;
  readonly #proxies: Links<InputBatch, FrameBatch>;
  readonly #desk: OperatorDesk;
  readonly #objects: ObjectService;
  #membership: Membership | undefined;
  #closeServer = (): void => {};
  #stopping = false;

  constructor(context: RoleContext & { objects: ObjectStore }) {
    const { log } = context;
    this.#context = context;
    this.#security = new FleetSecurity(context);
    this.#peers = new Links({
      self: this.id,
      security: this.#security,
      method: SHARD_SERVICE.peerLink,
      incoming: PeerPacket,
      outgoing: PeerPacket,
      up: (id) => {
        this.#objects.links.peerUp(id);
        this.#engine.run((shard, nowMs) => shard.peerUp(id, nowMs));
      },
      packet: (id, packet) => {
        if (packet.objects) this.#objects.fromPeer(id, packet.objects);
        else this.#engine.run((shard, nowMs) => shard.fromPeer(id, packet, nowMs));
      },
      down: (id, reason) => {
        log.info({ peer: id, reason }, 'link to a shard is down');
        this.#objects.links.peerDown(id);
        this.#engine.run((shard, nowMs) => shard.peerDown(id, nowMs));
      },
      unreachable: (id, address, reason) => log.info({ peer: id, address, reason }, 'cannot reach a shard'),
    });
    this.#proxies = new Links({
      self: this.id,
      method: SHARD_SERVICE.proxyLink,
      incoming: InputBatch,
      outgoing: FrameBatch,
      up: (id) => {
        this.#objects.links.proxyUp(id);
        this.#engine.run((shard, nowMs) => shard.proxyUp(id, nowMs));
      },
      packet: (id, batch) => {
        if (batch.receipt) this.#desk.confirm(id, batch.receipt);
        if (batch.objects) this.#objects.fromProxy(id, batch.objects);
        else this.#engine.run((shard, nowMs) => shard.fromProxy(id, batch, nowMs));
      },
      down: (id, reason) => {
        log.info({ proxy: id, reason }, 'link to a proxy is down');
        this.#objects.links.proxyDown(id, performance.now());
        this.#engine.run((shard, nowMs) => shard.proxyDown(id, nowMs));
      },
    });
    const metrics = new ShardMetrics(context, {
      summary: () => this.#summary(),
      viewSizes: () => this.#engine.shard.viewSizes(),
      busy: () => this.#engine.pacer.pace(performance.now()).busy,
      links: { peer: this.#peers, proxy: this.#proxies },
    });
    this.#engine = new Engine(this.id, context.settings, {
      toPeer: (id, packet) => this.#peers.send(id, packet),
      toProxy: (id, batch) => this.#proxies.send(id, batch),
      phase: (phase, seconds) => metrics.phaseSeconds.inc({ phase }, seconds),
      tick: (seconds) => metrics.tickSeconds.observe(seconds),
      stalled: (forMs) => {
        log.warn({ forMs: Math.round(forMs) }, 'was frozen: giving up all avatars, and returning as idle');
        metrics.stalls.inc();
        for (const links of [this.#peers, this.#proxies]) links.breakAll('this shard was frozen');
      },
    });
    this.#desk = new OperatorDesk(this.id, this.#engine, (id, batch) => this.#proxies.send(id, batch));
    this.#objects = new ObjectService(this.id, context, context.objects, {
      toPeer: (id, packet) => this.#peers.send(id, packet),
      toProxy: (id, batch) => this.#proxies.send(id, batch),
      zone: () => this.#summary(),
    });
  }

  async start(registry: Registry): Promise<void> {
    const { settings, log } = this.#context;
    const handlers: ShardServiceServer = {
      peerLink: (call) => this.#peers.accept(call),
      proxyLink: (call) => this.#proxies.accept(call),
      order: ({ request }, reply) => {
        const { shard } = this.#engine;
        reply(null, { accepted: request.merge ? shard.merge() : shard.split(request.splitTo) });
      },
    };
    const server = await serve(
      joinHostPort(settings.host, settings.port),
      { ...SHARD_SERVICE, ...OPERATOR_SERVICE },
      { ...handlers, ...this.#desk.handlers, ...this.#objects.handlers },
      this.#security,
    ).catch(async (cause: unknown) => {
      await this.stop({ drain: false });
      throw bindError(cause, settings.host, settings.port);
    });
    this.#closeServer = server.close;
    const address = advertisedAddress(settings, server.port);
    this.#membership = new Membership(
      registry,
      log,
      () => this.#report(address),
      (older) => this.#peers.dial(older),
    );
    log.info({ id: this.id, address }, 'shard listening');
  }

  ready(): boolean {
    return !this.#stopping && (this.#membership?.announced ?? false) && this.#peers.settled;
  }

  async stop({ drain }: { drain: boolean }): Promise<void> {
    this.#stopping = true;
    if (drain) await this.#drain();
    await this.#membership?.stop();
    this.#engine.stop();
    this.#objects.stop();
    this.#peers.stop();
    this.#proxies.stop();
    this.#closeServer();
  }

  async #drain(): Promise<void> {
    const { settings, log } = this.#context;
    this.#engine.drain();
    this.#membership?.announceNow();
    const deadlineMs = performance.now() + settings.drainTimeoutMs;
    while (!this.#engine.shard.drained && performance.now() < deadlineMs) await sleep(DRAIN_POLL_MS);
    const { hosted } = this.#summary();
    if (hosted > 0) log.warn({ hosted }, 'no shard took over in time: the proxies will insert these avatars again');
  }

  #summary(): ShardSummary {
    return this.#engine.shard.summary();
  }

  #report(address: string): ShardReport {
    const { geometry, k } = this.#context.settings;
    const { status, hosted, outBorder, barycenter, counts } = this.#summary();
    const { busy, lateForMs } = this.#engine.pacer.pace(performance.now());
    return {
      id: this.id,
      address,
      status,
      hosted,
      outBorder,
      barycenter: barycenter ? { x: fromSteps(barycenter.x), y: fromSteps(barycenter.y) } : null,
      transfers: Object.values(counts.transfers).reduce((sum, count) => sum + count),
      busy,
      late: lateForMs >= LATE_AFTER_MS,
      geometry,
      k,
    };
  }
}

export async function startShard(
  context: RoleContext & { registry: Registry; objects: ObjectStore },
): Promise<Role & { id: string }> {
  const service = new ShardService(context);
  await service.start(context.registry);
  return service;
}
