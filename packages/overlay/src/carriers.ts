import { ByteWriter } from '@kiwano/protocol';
import { FrameKind, type PackedReader, writeHeader } from '@kiwano/rpc/messages';
import type { Avatar, Hosting } from './avatar.ts';
import type { ProxyRoute } from './proxy-routes.ts';
import type { ShardState } from './shard-state.ts';
import { slotOf } from './views/entry.ts';
import type { HopRates } from './views/hop-rates.ts';
import type { OwnWriter } from './views/own-writer.ts';
import { UnionStream } from './views/union-stream.ts';

/** The gateways whose avatars are hosted here. Such an avatar gets no updates: its view is part of a `UnionStream`. */
export class Carriers {
  /** Whether an avatar has left a stream since the last tick. A transfer alone changes nothing else. */
  deserted = false;
  readonly #shard: ShardState;
  readonly #viewAsks = new Set<Avatar>();
  readonly #viewersAsks: { route: ProxyRoute; carrier: number; ticket: number; id: string }[] = [];

  constructor(shard: ShardState) {
    this.#shard = shard;
  }

  renumber(newSlots: Int32Array): void {
    for (const stream of this.#streams()) stream.renumber(newSlots);
  }

  /** A tick calls this, then `include` for each carried avatar, and then `write`. */
  begin(): void {
    this.deserted = false;
    for (const stream of this.#streams()) stream.viewers.length = 0;
  }

  include(slot: number, rates: HopRates | undefined): void {
    const { table, routes } = this.#shard;
    const route = routes.of(slot);
    const carrier = table.carrier[slot];
    let stream = route.streams.get(carrier);
    if (!stream) {
      stream = new UnionStream(this.#shard, route, carrier);
      route.streams.set(carrier, stream);
    }
    stream.include(slot, rates);
    if (!table.needsCatchUp[slot]) return;
    const hosting = table.bySlot[slot].hosting as Hosting;
    hosting.reset = false;
    hosting.inherited = undefined;
    table.needsCatchUp[slot] = 0;
    routes.beginFrame(slot, FrameKind.included, 0);
  }

  write(writer: OwnWriter, rates: HopRates | undefined): void {
    for (const { streams } of this.#shard.routes.all()) {
      for (const [carrier, stream] of streams) {
        stream.tick(writer, rates);
        if (stream.viewers.length === 0) streams.delete(carrier);
      }
    }
  }

  relay(writer: OwnWriter, rates: HopRates): void {
    for (const stream of this.#streams()) stream.relay(writer, rates);
  }

  askView(avatar: Avatar): void {
    this.#viewAsks.add(avatar);
  }

  askViewers(route: ProxyRoute, input: PackedReader): void {
    this.#viewersAsks.push({ route, carrier: input.session, ticket: input.sequence, id: input.text() });
  }

  /** Call after the tick's updates. If an avatar has gone elsewhere, its proxy asks again. */
  answer(): void {
    const { table, views, routes } = this.#shard;
    for (const avatar of this.#viewAsks) {
      if (!avatar.hosting) continue;
      const payload = new ByteWriter(1024);
      for (const { id } of views.of(avatar)) payload.text(id);
      routes.sendFrame(avatar, FrameKind.view, payload.view());
    }
    this.#viewAsks.clear();
    for (const { route, carrier, ticket, id } of this.#viewersAsks.splice(0)) {
      const target = table.get(id)?.slot;
      const payload = new ByteWriter();
      for (const viewer of route.streams.get(carrier)?.viewers ?? [])
        if (views.entriesOf(viewer).some((entry) => slotOf(entry) === target)) payload.varint(table.session[viewer]);
      writeHeader(route.frames, carrier, 0, ticket, FrameKind.viewers, payload.length);
      route.frames.raw(payload.view());
    }
  }

  *#streams(): Iterable<UnionStream> {
    for (const { streams } of this.#shard.routes.all()) yield* streams.values();
  }
}
