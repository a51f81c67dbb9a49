import { ByteReader, ByteWriter, CloseCode, ServerRecord } from '@kiwano/protocol';
import type { Outlet } from '@kiwano/proxy-core';
import type { Clock, Timer } from '@kiwano/runtime/pure';

/** A write of this size has nothing to gain from waiting for more. */
const FULL_BYTES = 64 * 1024;

/** The record that says the same, and names its receivers. */
const TO_MANY: Record<number, number> = {
  [ServerRecord.message]: ServerRecord.messageToMany,
  [ServerRecord.groupMessage]: ServerRecord.groupMessageToMany,
};

const NAMING_THE_AVATAR: number[] = (
  ['error', 'teleport', 'self', 'presence', 'arbiter.duty', 'arbiter.duties', 'arbiter.end', 'arbiter.message'] as const
).map((name) => ServerRecord[name]);

const payload = new ByteWriter();

/** A gateway's messages and replies. Those of one turn of the event loop share a write, and none is ever dropped. */
export class Outbox {
  readonly #outlet: Outlet;
  readonly #clock: Clock;
  readonly #maxQueuedBytes: number;
  readonly #records = new ByteWriter();
  /** The last message or announcement, which more of the gateway's avatars may be about to get. */
  #shared: Uint8Array | undefined;
  #receivers: number[] = [];
  #due: Timer | undefined;
  /** The last update comes on top of the limit, since the first can be of any size. */
  #updateBytes = 0;

  constructor(outlet: Outlet, maxQueuedBytes: number, clock: Clock) {
    this.#clock = clock;
    this.#outlet = outlet;
    this.#maxQueuedBytes = maxQueuedBytes;
  }

  add(record: Uint8Array): void {
    this.#makeWay();
    this.#records.raw(record);
  }

  /** Takes a record that the core has for one avatar. */
  addFor(avatar: number, record: Uint8Array): void {
    const [type] = record;
    if (type in TO_MANY || type === ServerRecord.announcement) {
      if (record !== this.#shared) this.#makeWay();
      this.#shared = record;
      this.#receivers.push(avatar);
    } else if (NAMING_THE_AVATAR.includes(type)) {
      this.#makeWay();
      payload.raw(Buffer.from(`{"avatar":${avatar},`));
      payload.raw(new ByteReader(record, 1).sized(), 1);
      this.#addPayload(type);
    } else this.add(record);
  }

  /** Sends what waits, and behind it what `write` appends. */
  sendUpdate(write: (out: ByteWriter) => void): void {
    this.flush();
    const queuedBefore = this.#outlet.queuedBytes;
    const update = new ByteWriter(4096);
    write(update);
    if (update.length > 0) this.#outlet.write(update.view());
    this.#updateBytes = this.#outlet.queuedBytes - queuedBefore;
  }

  flush(): void {
    this.#due?.cancel();
    this.#due = undefined;
    this.#seal();
    this.#write();
  }

  #makeWay(): void {
    this.#seal();
    if (this.#records.length >= FULL_BYTES) this.#write();
    this.#due ??= this.#clock.soon(() => this.flush());
  }

  #seal(): void {
    const record = this.#shared;
    if (!record) return;
    if (record[0] in TO_MANY) {
      payload.raw(new ByteReader(record, 1).sized());
      payload.varint(this.#receivers.length);
      for (const avatar of this.#receivers) payload.varint(avatar);
      this.#addPayload(TO_MANY[record[0]]);
    } else this.#records.raw(record);
    this.#shared = undefined;
    this.#receivers = [];
  }

  #addPayload(type: number): void {
    this.#records.byte(type);
    this.#records.sized(payload.view());
    payload.length = 0;
  }

  #write(): void {
    if (this.#records.length === 0) return;
    const records = this.#records.view();
    this.#records.length = 0;
    if (this.#outlet.queuedBytes - this.#updateBytes <= this.#maxQueuedBytes) this.#outlet.write(records);
    else this.#outlet.close(CloseCode.tooSlow, 'the gateway does not read its messages');
  }
}
