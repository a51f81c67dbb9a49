import { ByteWriter } from '@kiwano/protocol';
import { FrameKind, InputKind, type PackedReader, writeHeader } from '@kiwano/rpc/messages';
import type { RelayState } from './relay-state.ts';
import type { Session } from './session.ts';
import type { ShardLink } from './shard-link.ts';

/** A connection with many avatars. Each shard sends it one stream of updates, for the union of their views there. */
export interface Carrier {
  /** `update` stands at the payload, after the time. It is valid only during the call. */
  takeUnion(shard: string, update: PackedReader, unixMs: number): void;
  /** The shard's stream is over. If the shard comes back, it starts another. */
  loseUnion(shard: string): void;
}

interface Poll {
  awaited: Set<ShardLink>;
  viewers: Set<Session>;
  done(viewers: Session[]): void;
}

/** The carriers of a proxy, by the numbers that shards know them by. */
export class Carriers {
  readonly #relay: RelayState;
  readonly #byNumber = new Map<number, Carrier>();
  readonly #polls = new Map<number, Poll>();
  #lastNumber = 0;
  #lastTicket = 0;

  constructor(relay: RelayState) {
    this.#relay = relay;
  }

  /** Returns its number, which is never 0. */
  add(carrier: Carrier): number {
    this.#lastNumber = (this.#lastNumber % 0xffff_ffff) + 1;
    this.#byNumber.set(this.#lastNumber, carrier);
    return this.#lastNumber;
  }

  remove(number: number): void {
    this.#byNumber.delete(number);
  }

  /** Asks every shard which of a carrier's avatars see `id`. */
  askViewers(number: number, id: string, done: Poll['done']): void {
    const awaited = new Set(this.#relay.links.values());
    const ticket = ++this.#lastTicket;
    const payload = new ByteWriter();
    payload.text(id);
    for (const { inputs } of awaited) {
      writeHeader(inputs, number, 0, ticket, InputKind.viewers, payload.length);
      inputs.raw(payload.view());
    }
    if (awaited.size > 0) this.#polls.set(ticket, { awaited, viewers: new Set(), done });
    else done([]);
  }

  receive(from: ShardLink, frame: PackedReader, unixMs: number): void {
    if (frame.kind === FrameKind.union) {
      this.#byNumber.get(frame.session)?.takeUnion(from.id, frame, unixMs);
      return;
    }
    while (frame.offset < frame.payloadEnd) {
      const session = this.#relay.sessions.get(frame.varint());
      if (session) this.#polls.get(frame.sequence)?.viewers.add(session);
    }
    this.#stopWaiting(frame.sequence, from);
  }

  shardDown(link: ShardLink): void {
    for (const carrier of this.#byNumber.values()) carrier.loseUnion(link.id);
    for (const ticket of this.#polls.keys()) this.#stopWaiting(ticket, link);
  }

  #stopWaiting(ticket: number, link: ShardLink): void {
    const poll = this.#polls.get(ticket);
    if (!poll?.awaited.delete(link) || poll.awaited.size > 0) return;
    this.#polls.delete(ticket);
    poll.done([...poll.viewers]);
  }
}
