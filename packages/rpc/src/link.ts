import type { EventEmitter } from 'node:events';
import type { Chunk } from './generated/kiwano/v2/services.pb.ts';
import { SILENCE_MS } from './timing.ts';

/** A quarter of the size at which gRPC ends a stream. */
const CHUNK_BYTES = 1024 * 1024;

/** Enough to hand over a large zone at once. Past it the other end is not keeping up, and counts as lost. */
export const MAX_LINK_BYTES = 128 * 1024 * 1024;

const CHECK_MS = 250;
const HEARTBEAT_MS = 1000;

const HEARTBEAT: Chunk = { data: new Uint8Array(0), more: false };

type Stream = EventEmitter & { write(chunk: Chunk, written: () => void): boolean };

export interface StreamEvents {
  /** The other end has answered. */
  up(link: Link): void;
  packet(bytes: Uint8Array): void;
  /** Called once, also if the link never came up. */
  down(reason: string, wasUp: boolean): void;
}

/** Packets of any size, in order, over one gRPC stream. It has a bounded queue, and notices silence. */
export class Link {
  readonly #stream: Stream;
  readonly #abort: () => void;
  readonly #events: StreamEvents;
  readonly #timer: NodeJS.Timeout;
  #parts: Uint8Array[] = [];
  #partBytes = 0;
  #queuedBytes = 0;
  #overflowed = false;
  // Counted in checks, not read off a clock, so that a stall of our own is not blamed on the other end.
  #silentMs = 0;
  #idleMs = 0;
  #state: 'opening' | 'up' | 'down' = 'opening';

  constructor(stream: Stream, abort: () => void, events: StreamEvents) {
    this.#stream = stream;
    this.#abort = abort;
    this.#events = events;
    stream.on('data', (chunk: Chunk) => this.#receive(chunk));
    stream.on('error', (error: Error & { details?: string }) => this.close(error.details ?? error.message));
    for (const event of ['end', 'close', 'cancelled']) stream.on(event, () => this.close('the stream ended'));
    this.#timer = setInterval(() => this.#check(), CHECK_MS);
    this.#write(HEARTBEAT);
  }

  get queuedBytes(): number {
    return this.#queuedBytes;
  }

  send(packet: Uint8Array): void {
    for (let start = 0; start < packet.length && this.#state === 'up'; start += CHUNK_BYTES) {
      // Past the limit nothing more is sent, and the next check closes the link: the caller may be in mid-tick now.
      if (this.#queuedBytes > MAX_LINK_BYTES) this.#overflowed = true;
      if (this.#overflowed) return;
      this.#write({ data: packet.subarray(start, start + CHUNK_BYTES), more: start + CHUNK_BYTES < packet.length });
    }
  }

  close(reason: string): void {
    if (this.#state === 'down') return;
    const wasUp = this.#state === 'up';
    this.#state = 'down';
    clearInterval(this.#timer);
    this.#abort();
    this.#events.down(reason, wasUp);
  }

  #write(chunk: Chunk): void {
    this.#idleMs = 0;
    this.#queuedBytes += chunk.data.length;
    this.#stream.write(chunk, () => {
      this.#queuedBytes -= chunk.data.length;
    });
  }

  #receive({ data, more }: Chunk): void {
    if (this.#state === 'down') return;
    this.#silentMs = 0;
    if (this.#state === 'opening') {
      this.#state = 'up';
      this.#events.up(this);
    }
    if (data.length === 0 || this.#state !== 'up') return;
    this.#parts.push(data);
    this.#partBytes += data.length;
    if (this.#partBytes > MAX_LINK_BYTES) this.close('a packet is too large');
    else if (!more) this.#events.packet(this.#takePacket());
  }

  #takePacket(): Uint8Array {
    const parts = this.#parts;
    this.#parts = [];
    this.#partBytes = 0;
    const { buffer, byteOffset, length } = parts.length === 1 ? parts[0] : Buffer.concat(parts);
    // A plain array, since the loops that read it would slow down if they also met Buffers.
    return new Uint8Array(buffer, byteOffset, length);
  }

  #check(): void {
    this.#silentMs += CHECK_MS;
    this.#idleMs += CHECK_MS;
    if (this.#overflowed) this.close('the send queue is full');
    else if (this.#silentMs >= SILENCE_MS) this.close('the other end fell silent');
    else if (this.#idleMs >= HEARTBEAT_MS) this.#write(HEARTBEAT);
  }
}
