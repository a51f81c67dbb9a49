import type { Duplex } from 'node:stream';
import { CloseCode, ERROR_CODES } from '@kiwano/protocol';
import { counterFrom, gaugeFrom, type RoleContext } from '@kiwano/runtime';
import { Counter, Histogram } from 'prom-client';
import type { Roster } from './roster.ts';
import type { Uplink } from './uplink.ts';
import { Witness, type WitnessOptions } from './witness.ts';

/** A client can close with any of thousands of codes, and label values never expire. */
const NAMED_CLOSES: number[] = [1000, 1001, 1002, 1005, 1006, 1007, 1009, ...Object.values(CloseCode)];

/** In ticks. A move waits for the next one, so the healthy range ends a little above 1. */
const LATENCY_BUCKETS = [0.1, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 5, 10, 20, 50, 100];

/** One connection in so many gets a witness, and every new one while there are few. */
const WITNESS_EVERY = 128;
const FEW_WITNESSES = 4;

export class ProxyMetrics {
  /** Plain numbers, as they are counted for every write. */
  readonly traffic = { writes: 0, sentBytes: 0, receivedMessages: 0 };
  readonly refusals: Counter<'code'>;
  readonly refusedUpgrades: Counter<'cause'>;
  readonly joins: Counter<'resumed'>;
  readonly #closes: Counter<'code'>;
  readonly #sockets = new Set<Duplex>();
  readonly #witnessOptions: WitnessOptions;
  #witnesses = 0;
  #opened = 0;

  constructor({ metrics, settings }: RoleContext, uplink: Uplink, roster: Roster, connections: () => number) {
    const { traffic } = this;
    const { relay } = uplink;
    // Prometheus misses the first rise of a series that did not exist at 0.
    const counter = <Label extends string>(
      name: string,
      help: string,
      label: Label,
      values: readonly unknown[],
      collect?: () => void,
    ) => {
      const made = new Counter({ name, help, labelNames: [label], registers: [metrics], collect });
      for (const value of values) made.labels(String(value)).inc(0);
      return made;
    };
    let counted = 0;
    this.refusals = counter('kiwano_proxy_refusals_total', 'Errors sent to clients', 'code', ERROR_CODES, () => {
      this.refusals.inc({ code: 'not_neighbor' }, relay.notNeighborErrors - counted);
      counted = relay.notNeighborErrors;
    });
    const causes = ['origin', 'address', 'full', 'draining'];
    this.refusedUpgrades = counter('kiwano_proxy_refused_upgrades_total', 'WebSockets not opened', 'cause', causes);
    this.joins = counter('kiwano_proxy_joins_total', 'Joins that were welcomed', 'resumed', [false, true]);
    this.#closes = counter('kiwano_proxy_closes_total', 'Connections closed', 'code', [...NAMED_CLOSES, 'other']);
    gaugeFrom(metrics, 'kiwano_proxy_connections', 'Open WebSockets', connections);
    gaugeFrom(metrics, 'kiwano_proxy_max_connections', 'The setting --max-connections', () => settings.maxConnections);
    gaugeFrom(metrics, 'kiwano_proxy_avatars', 'Avatars, with those in their grace period', () => relay.avatars);
    const queued = (): Record<string, number> => ({
      client: [...this.#sockets].reduce((sum, socket) => sum + socket.writableLength, 0),
      shard: uplink.queuedBytes,
    });
    gaugeFrom(metrics, 'kiwano_proxy_queued_bytes', 'Bytes that wait to be sent', queued, 'link');
    counterFrom(metrics, 'kiwano_proxy_writes_total', 'Writes to client sockets', () => traffic.writes);
    counterFrom(metrics, 'kiwano_proxy_sent_bytes_total', 'Bytes written to clients', () => traffic.sentBytes);
    counterFrom(
      metrics,
      'kiwano_proxy_received_messages_total',
      'Messages from clients',
      () => traffic.receivedMessages,
    );
    counterFrom(metrics, 'kiwano_proxy_resets_total', 'Views sent again in full', () => relay.resets, 'cause');
    const latency = new Histogram({
      name: 'kiwano_proxy_move_to_view_seconds',
      help: 'From the arrival of a sampled move until it is written to a neighbor',
      buckets: LATENCY_BUCKETS.map((ticks) => ticks / settings.tickHz),
      registers: [metrics],
    });
    this.#witnessOptions = {
      find: (id) => roster.find(id),
      positionGrid: settings.positionGrid,
      nowMs: () => performance.now(),
      observe: (seconds) => latency.observe(seconds),
    };
  }

  /** Counts a new client's queue. If it is in the sample, the witness must be given all that is written to it. */
  watch(socket: Duplex): Witness | undefined {
    this.#sockets.add(socket);
    socket.once('close', () => this.#sockets.delete(socket));
    if (++this.#opened % WITNESS_EVERY !== 0 && this.#witnesses >= FEW_WITNESSES) return undefined;
    const witness = new Witness(this.#witnessOptions);
    this.#witnesses++;
    socket.once('close', () => {
      this.#witnesses--;
      witness.stop();
    });
    return witness;
  }

  countClose(code: number): void {
    this.#closes.inc({ code: NAMED_CLOSES.includes(code) ? String(code) : 'other' });
  }
}
