import { CloseCode } from '@kiwano/protocol';
import type { Relay } from '@kiwano/relay';
import { counterFrom, gaugeFrom, type RoleContext } from '@kiwano/runtime';
import { Counter } from 'prom-client';

/** A client can close with any of thousands of codes, and label values never expire. */
const NAMED_CLOSES: number[] = [1000, 1001, 1002, 1005, 1006, 1007, 1009, ...Object.values(CloseCode)];

export class ProxyMetrics {
  /** Plain numbers, as they are counted for every write. */
  readonly traffic = { writes: 0, sentBytes: 0, receivedMessages: 0 };
  readonly refusals: Counter<'code'>;
  readonly refusedUpgrades: Counter<'cause'>;
  readonly joins: Counter<'resumed'>;
  readonly #closes: Counter<'code'>;

  constructor({ metrics }: RoleContext, relay: Relay, connections: () => number) {
    const { traffic } = this;
    const counter = <Label extends string>(name: string, help: string, label: Label): Counter<Label> =>
      new Counter({ name, help, labelNames: [label], registers: [metrics] });
    this.refusals = counter('kiwano_proxy_refusals_total', 'Errors sent to clients', 'code');
    this.refusedUpgrades = counter('kiwano_proxy_refused_upgrades_total', 'WebSockets that were not opened', 'cause');
    this.joins = counter('kiwano_proxy_joins_total', 'Joins that were welcomed', 'resumed');
    this.#closes = counter('kiwano_proxy_closes_total', 'Connections closed', 'code');
    gaugeFrom(metrics, 'kiwano_proxy_connections', 'Open WebSockets', connections);
    gaugeFrom(metrics, 'kiwano_proxy_avatars', 'Avatars, with those in their grace period', () => relay.avatars);
    counterFrom(metrics, 'kiwano_proxy_writes_total', 'Writes to client sockets', () => traffic.writes);
    counterFrom(metrics, 'kiwano_proxy_sent_bytes_total', 'Bytes written to clients', () => traffic.sentBytes);
    counterFrom(
      metrics,
      'kiwano_proxy_received_messages_total',
      'Messages from clients',
      () => traffic.receivedMessages,
    );
    counterFrom(metrics, 'kiwano_proxy_resets_total', 'Views sent again in full', () => relay.resets, 'cause');
  }

  countClose(code: number): void {
    this.#closes.inc({ code: NAMED_CLOSES.includes(code) ? String(code) : 'other' });
  }
}
