import { ByteWriter, DEFAULT_SPACE, messageRecord, type Ref } from '@kiwano/protocol';
import { InputKind, type Mail, type Receivers, writeReceivers } from '@kiwano/rpc/messages';
import type { Session } from '../session/session.ts';
import type { SessionTable } from '../session/session-table.ts';
import type { ProxyTime } from '../session/settings.ts';
import type { Deliveries } from './deliveries.ts';
import { FencedMail } from './fenced-mail.ts';
import { MailOrder } from './mail-order.ts';
import { originOf } from './origin.ts';
import type { Standbys } from './standbys.ts';

/** As a topic, it stands for everybody in the sender's space. */
export const EVERYBODY = '';

export const refText = (ref: Ref | undefined): string => (ref === undefined ? '' : JSON.stringify(ref));

/** A group has members in every space. */
const isInSpaceOf = ({ topic, space = DEFAULT_SPACE }: Mail, session: Session): boolean =>
  !!topic || session.spaceName === space;

interface Parts {
  time: ProxyTime;
  table: SessionTable;
  deliveries: Deliveries;
  standbys: Standbys;
  /** Those of this proxy who follow a topic. */
  followersOf(topic: string): Iterable<Session>;
  /** Undefined if all whom it is addressed to may get it. */
  audienceOf?(mail: Mail): ((session: Session) => boolean) | undefined;
  /** An avatar's message of so many bytes has gone to so many of this proxy's avatars. */
  delivered(from: string, bytes: number, receivers: number): void;
}

function mailInput(ref: Ref | undefined, data: Uint8Array, address: (out: ByteWriter) => void): Uint8Array {
  const payload = new ByteWriter(data.length + 64);
  payload.text(refText(ref));
  address(payload);
  payload.raw(data);
  return payload.view();
}

function listedInput(ref: Ref | undefined, data: Uint8Array, name: string, receivers: Receivers[]): Uint8Array {
  return mailInput(ref, data, (out) => {
    out.text(name);
    writeReceivers(out, receivers);
  });
}

/**
 * Avatars' messages. Whoever they are for, they go through the sender's host, which keeps them in one order.
 * Each way to send fails if too many of the avatar's requests wait already.
 */
export class Mailer {
  readonly #parts: Parts;
  readonly #order = new MailOrder((mail, arrivedMs) =>
    this.#fenced.add(mail, this.#pastStandbys(mail, arrivedMs, this.#receiversOf(mail))),
  );
  readonly #fenced: FencedMail;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#fenced = new FencedMail({
      time: parts.time,
      deliver: (mail, receivers) => this.#deliver(mail, this.#pastGates(mail, receivers)),
    });
  }

  /** To one neighbor, or without `to` to all. */
  sendToView(session: Session, data: Uint8Array, to?: string, ref?: Ref): boolean {
    return session.sendInput(
      InputKind.send,
      mailInput(ref, data, (out) => out.text(to ?? '')),
    );
  }

  /** To every proxy, each of which knows its own followers of the topic. */
  sendToTopic(session: Session, data: Uint8Array, topic: string, ref?: Ref): boolean {
    return session.sendInput(InputKind.broadcast, listedInput(ref, data, topic, []));
  }

  /** Returns how to name the proxies, as `sendToListed` does. To name none is to name all. */
  sendToTopicAt(
    session: Session,
    data: Uint8Array,
    topic: string,
    ref?: Ref,
  ): ((proxies: string[]) => void) | undefined {
    const fill = session.reserveInput(InputKind.broadcast);
    const asReceivers = (proxy: string): Receivers => ({ proxy, sessions: [] });
    return fill && ((proxies) => fill(listedInput(ref, data, topic, proxies.map(asReceivers))));
  }

  /** Returns how to name the receivers. The sender's later messages wait until then. */
  sendToListed(
    session: Session,
    data: Uint8Array,
    space: string,
    ref?: Ref,
  ): ((receivers: Receivers[]) => void) | undefined {
    const fill = session.reserveInput(InputKind.sendToListed);
    return fill && ((receivers) => fill(listedInput(ref, data, space, receivers)));
  }

  receive(mail: Mail[]): void {
    for (const one of mail) this.#order.accept(one, this.#parts.time.nowMs);
  }

  holdsSince(session: Session, ms: number): boolean {
    return this.#fenced.holdsSince(session, ms);
  }

  /** Call before a tick's frames, so that each update and the messages behind it share one write. */
  expectMail(): void {
    for (const session of this.#fenced.dueReceivers()) this.#parts.deliveries.holdUpdate(session);
  }

  /** Call after them. */
  release(): void {
    this.#parts.standbys.releaseAfterViews();
    this.#fenced.release();
  }

  expire(): void {
    this.#order.expire(this.#parts.time.nowMs, this.#parts.time.patienceMs);
    this.#fenced.release();
  }

  #receiversOf(mail: Mail): Session[] {
    const { from, sessions: keys, topic } = mail;
    const { table, followersOf } = this.#parts;
    const addressed =
      topic === undefined
        ? keys.map((key) => table.byKey.get(key))
        : topic === EVERYBODY
          ? table.byKey.values()
          : followersOf(topic);
    const receivers: Session[] = [];
    for (const session of addressed)
      if (session && session.id !== from && isInSpaceOf(mail, session)) receivers.push(session);
    return receivers;
  }

  /** Returns the receivers whose clients have not just come from another proxy. */
  #pastStandbys(mail: Mail, arrivedMs: number, receivers: Session[]): Session[] {
    const { standbys } = this.#parts;
    if (standbys.size === 0) return receivers;
    const give = (session: Session): void => {
      if (session.id !== mail.from && isInSpaceOf(mail, session)) this.#fenced.add(mail, [session]);
    };
    const message = { origin: originOf(mail), arrivedMs, followsView: true, group: mail.topic, give };
    for (const standby of standbys.addressedBy(mail)) standby.take(message);
    for (const { standby } of receivers) standby?.take(message);
    return receivers.filter(({ standby }) => !standby);
  }

  /** Returns the receivers whose clients are not about to leave for another proxy. */
  #pastGates(mail: Mail, receivers: Session[]): Session[] {
    if (!receivers.some(({ gate }) => gate)) return receivers;
    const origin = originOf(mail);
    for (const session of receivers) session.gate?.pass(origin, () => this.#deliver(mail, [session]));
    return receivers.filter(({ gate }) => !gate);
  }

  #deliver(mail: Mail, addressed: Session[]): void {
    const { from, data, topic } = mail;
    const { deliveries, audienceOf, delivered } = this.#parts;
    const mayHear = audienceOf?.(mail);
    const receivers = addressed.filter((session) => isInSpaceOf(mail, session) && mayHear?.(session) !== false);
    const record = messageRecord(from, data, topic || undefined);
    for (const session of receivers) deliveries.enqueueMail(session, record, mail.fence !== undefined);
    delivered(from, data.length, receivers.length);
  }
}
