import { ByteWriter } from '@kiwano/protocol';
import type { ProxyContext, Session, Sessions } from '@kiwano/proxy-core';
import { InputKind, type PackedReader, writeHeader } from '@kiwano/rpc/messages';
import type { GatewayView } from './gateway-view.ts';

interface Poll {
  awaited: Set<string>;
  viewers: Set<Session>;
  done(viewers: Session[]): void;
}

/** The gateways of a proxy, by the numbers under which shards know them as sinks. */
export class Gateways {
  readonly #sessions: Sessions;
  readonly #byNumber = new Map<number, GatewayView>();
  readonly #polls = new Map<number, Poll>();
  #lastNumber = 0;
  #lastTicket = 0;

  constructor({ sessions }: Pick<ProxyContext, 'sessions'>) {
    this.#sessions = sessions;
  }

  /** Returns its number, which is never 0. */
  add(view: GatewayView): number {
    this.#lastNumber = (this.#lastNumber % 0xffff_ffff) + 1;
    this.#byNumber.set(this.#lastNumber, view);
    return this.#lastNumber;
  }

  remove(number: number): void {
    this.#byNumber.delete(number);
  }

  /** Asks every shard which of a gateway's avatars see `id`. */
  askViewers(number: number, id: string, done: Poll['done']): void {
    const { links } = this.#sessions;
    const ticket = ++this.#lastTicket;
    const payload = new ByteWriter();
    payload.text(id);
    for (const { inputs } of links.values()) {
      writeHeader(inputs, number, 0, ticket, InputKind.sink, payload.length);
      inputs.raw(payload.view());
    }
    if (links.size > 0) this.#polls.set(ticket, { awaited: new Set(links.keys()), viewers: new Set(), done });
    else done([]);
  }

  /** A frame with a ticket answers `askViewers`. Any other is an update of the union of a gateway's views on that shard. */
  receive(shard: string, frame: PackedReader, unixMs: number): void {
    const ticket = frame.sequence;
    if (ticket === 0) {
      this.#byNumber.get(frame.session)?.takeUnion(shard, frame, unixMs);
      return;
    }
    while (frame.offset < frame.payloadEnd) {
      const session = this.#sessions.get(frame.varint());
      if (session) this.#polls.get(ticket)?.viewers.add(session);
    }
    this.#stopWaiting(ticket, shard);
  }

  shardDown(shard: string): void {
    for (const view of this.#byNumber.values()) view.loseUnion(shard);
    for (const ticket of this.#polls.keys()) this.#stopWaiting(ticket, shard);
  }

  #stopWaiting(ticket: number, shard: string): void {
    const poll = this.#polls.get(ticket);
    if (!poll?.awaited.delete(shard) || poll.awaited.size > 0) return;
    this.#polls.delete(ticket);
    poll.done([...poll.viewers]);
  }
}
