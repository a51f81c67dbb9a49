import type { Duplex } from 'node:stream';
import { CloseCode } from '@kiwano/protocol';
import type { ProxyCore } from '@kiwano/proxy-core';
import type { RoleContext } from '@kiwano/runtime';
import { zeroCounts } from '@kiwano/runtime/pure';
import { LatencyProbe, type LatencyProbeOptions } from './latency-probe.ts';
import type { GrpcUplink } from './uplink.ts';

/** A client can close with any of thousands of codes, and label values never expire. */
const NAMED_CLOSES: number[] = [1000, 1001, 1002, 1005, 1006, 1007, 1009, ...Object.values(CloseCode)];

/** In ticks. A move waits for the next one, so the healthy range ends a little above 1. */
const LATENCY_BUCKETS = [0.1, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 5, 10, 20, 50, 100];

/** One connection in so many gets a probe, and every new one while there are few. */
const PROBE_EVERY = 128;
const FEW_PROBES = 4;

export class ProxyMetrics {
  readonly traffic = { writes: 0, sentBytes: 0, receivedMessages: 0 };
  readonly refusedUpgrades = zeroCounts(['origin', 'address', 'full', 'draining']);
  readonly #closes = zeroCounts([...NAMED_CLOSES.map(String), 'other']);
  readonly #sockets = new Set<Duplex>();
  readonly #probeOptions: LatencyProbeOptions;
  #probes = 0;
  #opened = 0;

  constructor({ meter, settings }: RoleContext, { counts, sessions, players }: ProxyCore, uplink: GrpcUplink) {
    const { traffic } = this;
    meter.counter('kiwano_proxy_refusals_total', 'Errors sent to clients', () => counts.refusals, 'code');
    meter.counter('kiwano_proxy_refused_upgrades_total', 'WebSockets not opened', () => this.refusedUpgrades, 'cause');
    meter.counter('kiwano_proxy_joins_total', 'Joins that were welcomed', () => counts.joins, 'resumed');
    meter.counter(
      'kiwano_proxy_relocations_total',
      'Clients that came from another proxy, or were asked to move and stayed',
      () => counts.relocations,
      'outcome',
    );
    meter.counter('kiwano_proxy_closes_total', 'Connections closed', () => this.#closes, 'code');
    meter.gauge('kiwano_proxy_connections', 'Open WebSockets', () => this.#sockets.size);
    meter.gauge('kiwano_proxy_shard_links', 'Links to shards', () => sessions.links.size);
    meter.gauge('kiwano_proxy_max_connections', 'The setting --max-connections', () => settings.maxConnections);
    meter.gauge('kiwano_proxy_avatars', 'Avatars, with those in their grace period', () => sessions.size);
    const queued = (): Record<string, number> => ({
      client: [...this.#sockets].reduce((sum, socket) => sum + socket.writableLength, 0),
      shard: uplink.queuedBytes,
    });
    meter.gauge('kiwano_proxy_queued_bytes', 'Bytes that wait to be sent', queued, 'link');
    meter.counter('kiwano_proxy_writes_total', 'Writes to client sockets', () => traffic.writes);
    meter.counter('kiwano_proxy_sent_bytes_total', 'Bytes written to clients', () => traffic.sentBytes);
    meter.counter('kiwano_proxy_received_messages_total', 'Messages from clients', () => traffic.receivedMessages);
    meter.counter('kiwano_proxy_resets_total', 'Views sent again in full', () => counts.resets, 'cause');
    const observe = meter.histogram(
      'kiwano_proxy_move_to_view_seconds',
      'From the arrival of a sampled move until it is written to a neighbor',
      LATENCY_BUCKETS.map((ticks) => ticks / settings.tickHz),
    );
    this.#probeOptions = {
      find: (id) => players.find(id),
      positionGrid: settings.positionGrid,
      nowMs: () => performance.now(),
      observe,
    };
  }

  /** Counts a new client's queue. If it is in the sample, the probe must be given all that is written to it. */
  watch(socket: Duplex): LatencyProbe | undefined {
    this.#sockets.add(socket);
    socket.once('close', () => this.#sockets.delete(socket));
    if (++this.#opened % PROBE_EVERY !== 0 && this.#probes >= FEW_PROBES) return undefined;
    const probe = new LatencyProbe(this.#probeOptions);
    this.#probes++;
    socket.once('close', () => {
      this.#probes--;
      probe.stop();
    });
    return probe;
  }

  countClose(code: number): void {
    this.#closes[NAMED_CLOSES.includes(code) ? code : 'other']++;
  }
}
