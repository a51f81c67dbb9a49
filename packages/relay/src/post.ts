import { ByteWriter, messageRecord, type Ref } from '@kiwano/protocol';
import { type Circle, type FrameBatch, InputKind, type Mail, writeReceivers } from '@kiwano/rpc/messages';
import { MailOrder } from './mail-order.ts';
import { Places } from './reach/places.ts';
import type { RelayState } from './relay-state.ts';
import type { Session } from './session.ts';

/** As the name of a group, it stands for the whole world. */
const EVERYBODY = '';

export const refText = (ref: Ref | undefined): string => (ref === undefined ? '' : JSON.stringify(ref));

function letter(ref: Ref | undefined, data: Uint8Array, address: (out: ByteWriter) => void): Uint8Array {
  const payload = new ByteWriter(data.length + 64);
  payload.text(refText(ref));
  address(payload);
  payload.raw(data);
  return payload.view();
}

/**
 * Avatars' messages. Whoever they are for, they go through the sender's host, which keeps them in one order.
 * Each way to send returns false if too many of the avatar's requests wait already.
 */
export class Post {
  readonly #state: RelayState;
  readonly #order = new MailOrder((mail) => this.#deliver(mail));
  readonly #places: Places;

  constructor(state: RelayState) {
    this.#state = state;
    this.#places = new Places(state);
  }

  /** Without `to`, it is for the sender's view, or from a performer for everybody. */
  send(session: Session, data: Uint8Array, to?: string, ref?: Ref): boolean {
    if (session.featured && to === undefined) return this.sendToGroup(session, data, EVERYBODY, ref);
    return session.sendInput(
      InputKind.send,
      letter(ref, data, (out) => out.text(to ?? '')),
    );
  }

  sendToGroup(session: Session, data: Uint8Array, group: string, ref?: Ref): boolean {
    return session.sendInput(
      InputKind.broadcast,
      letter(ref, data, (out) => out.text(group)),
    );
  }

  /** The sender's later messages wait until the receivers of this one are known. */
  sendToPlace(session: Session, data: Uint8Array, place: Circle, ref?: Ref): boolean {
    const fill = this.#places.full ? undefined : session.reserveInput(InputKind.sendToListed);
    if (!fill) return false;
    this.#places.ask(place, (receivers) => fill(letter(ref, data, (out) => writeReceivers(out, receivers))));
    return true;
  }

  receive({ mail, place }: FrameBatch): void {
    for (const one of mail) this.#order.accept(one, this.#state.nowMs);
    if (place) this.#places.receive(place);
  }

  flush(): void {
    this.#order.expire(this.#state.nowMs, this.#state.patienceMs);
    this.#places.flush();
  }

  #deliver({ from, data, sessions: keys, group }: Mail): void {
    const state = this.#state;
    const record = messageRecord(from, data, group || undefined);
    const receivers =
      group === undefined
        ? keys.map((key) => state.sessions.get(key))
        : group === EVERYBODY
          ? state.sessions.values()
          : state.groups.membersOf(group);
    let count = 0;
    for (const session of receivers) {
      if (!session || session.id === from) continue;
      state.enqueue(session, record);
      count++;
    }
    state.output.delivered?.(from, data.length, count);
  }
}
