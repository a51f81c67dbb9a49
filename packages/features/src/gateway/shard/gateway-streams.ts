import { ByteWriter } from '@kiwano/protocol';
import { FrameKind, type PackedReader, writeHeader } from '@kiwano/rpc/messages';
import {
  type HopRates,
  type OwnWriter,
  type ProxyRoute,
  type ShardContext,
  type ShardFeature,
  slotOf,
  type ViewSink,
} from '@kiwano/shard-core';
import { UnionStream } from './union-stream.ts';

type Parts = Pick<ShardContext, 'table' | 'views' | 'rounder' | 'routes'>;

/** The gateways whose avatars are hosted here. Such an avatar gets no updates: its view is part of a `UnionStream`. */
export class GatewayStreams implements ShardFeature, ViewSink {
  readonly viewSink: ViewSink = this;
  readonly #parts: Parts;
  /** By the gateway's number on that proxy. */
  readonly #byRoute = new Map<ProxyRoute, Map<number, UnionStream>>();
  readonly #viewersAsks: { route: ProxyRoute; gateway: number; ticket: number; id: string }[] = [];

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  renumber(newSlots: Int32Array): void {
    for (const stream of this.#streams()) stream.renumber(newSlots);
  }

  begin(): void {
    this.#dropOutdated();
    for (const stream of this.#streams()) stream.viewers.length = 0;
  }

  include(slot: number, rates: HopRates | undefined): void {
    const { table, routes } = this.#parts;
    const route = routes.of(slot);
    const gateway = table.sink[slot];
    let stream = this.#byRoute.get(route)?.get(gateway);
    if (!stream) {
      stream = new UnionStream(this.#parts, route, gateway);
      this.#byRoute.set(route, (this.#byRoute.get(route) ?? new Map()).set(gateway, stream));
    }
    stream.include(slot, rates);
  }

  write(writer: OwnWriter, rates: HopRates | undefined): void {
    for (const [route, streams] of this.#byRoute) {
      for (const [gateway, stream] of streams) {
        stream.tick(writer, rates);
        if (stream.viewers.length === 0) streams.delete(gateway);
      }
      if (streams.size === 0) this.#byRoute.delete(route);
    }
  }

  beat(writer: OwnWriter, rates: HopRates): void {
    this.#dropOutdated();
    for (const stream of this.#streams()) stream.beat(writer, rates);
  }

  /** A gateway asks which of its avatars see an id. The header has its number, 0 and a ticket. */
  receive(route: ProxyRoute, input: PackedReader): void {
    this.#viewersAsks.push({ route, gateway: input.session, ticket: input.sequence, id: input.text() });
  }

  /** Each answer lists sessions, under the ticket of its question. */
  tick(): void {
    const { table, views } = this.#parts;
    for (const { route, gateway, ticket, id } of this.#viewersAsks.splice(0)) {
      const target = table.get(id)?.slot;
      const payload = new ByteWriter();
      for (const viewer of this.#byRoute.get(route)?.get(gateway)?.viewers ?? [])
        if (views.entriesOf(viewer).some((entry) => slotOf(entry) === target)) payload.varint(table.session[viewer]);
      writeHeader(route.frames, gateway, 0, ticket, FrameKind.sink, payload.length);
      route.frames.raw(payload.view());
    }
  }

  /** Only after a break: what waits for a link to open still reaches the proxy, and its stream must go on from there. */
  #dropOutdated(): void {
    for (const [route, streams] of this.#byRoute)
      for (const [gateway, { restarts }] of streams) if (restarts !== route.restarts) streams.delete(gateway);
  }

  *#streams(): Iterable<UnionStream> {
    for (const streams of this.#byRoute.values()) yield* streams.values();
  }
}
