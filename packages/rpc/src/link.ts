import { Metadata } from '@grpc/grpc-js';
import { type ChunkCall, carryChunks, type WriteChunk } from './chunk-stream.ts';
import type { Chunk } from './generated/kiwano/v2/services.pb.ts';
import { HEARTBEAT_MS, SILENCE_MS } from './timing.ts';

/** A quarter of the size at which gRPC ends a stream. */
const CHUNK_BYTES = 1024 * 1024;

/** Enough to hand over a large zone at once. Past it the other end is not keeping up, and counts as lost. */
export const MAX_LINK_BYTES = 128 * 1024 * 1024;

const CHECK_MS = 500;

const HEARTBEAT: Chunk = { data: new Uint8Array(0), more: false };

/** Only the end that accepts has `sendMetadata`. */
type Stream = ChunkCall & { sendMetadata?(headers: Metadata): void };

/** The loops that read a packet would slow down if they also met Buffers. */
const plain = (bytes: Uint8Array): Uint8Array =>
  bytes instanceof Buffer ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length) : bytes;

export interface StreamEvents {
  /** The other end has answered. */
  up(link: Link): void;
  packet(bytes: Uint8Array): void;
  /** Called once, also if the link never came up. */
  down(reason: string, wasUp: boolean): void;
}

/**
 * Packets of any size, in order, over one gRPC stream. It has a bounded queue, and notices silence. The end that
 * accepts sends its headers, the dialer then a heartbeat, and the answer to that is the first chunk the other way.
 */
export class Link {
  /** All links share one timer, so their heartbeats wake the process once. */
  static readonly #open = new Set<Link>();
  static #timer: NodeJS.Timeout | undefined;

  readonly #accepted: boolean;
  readonly #abort: () => void;
  readonly #events: StreamEvents;
  #writeChunk: WriteChunk | undefined;
  #parts: Uint8Array[] = [];
  #partBytes = 0;
  #queuedBytes = 0;
  #overflowed = false;
  // Counted in checks, not read off a clock, so that a stall of our own is not blamed on the other end.
  #silentMs = 0;
  #idleMs = 0;
  #state: 'opening' | 'up' | 'down' = 'opening';

  constructor(stream: Stream, abort: () => void, events: StreamEvents) {
    this.#accepted = stream.sendMetadata !== undefined;
    this.#abort = abort;
    this.#events = events;

    stream.on('error', (error: Error & { details?: string }) => this.close(error.details ?? error.message));
    for (const event of ['end', 'close', 'cancelled']) stream.on(event, () => this.close('the stream ended'));
    Link.#open.add(this);
    Link.#timer ??= setInterval(() => {
      for (const link of Link.#open) link.#check();
    }, CHECK_MS);
    const carry = (): void => {
      this.#writeChunk = carryChunks(stream, {
        chunk: (chunk) => this.#receive(chunk),
        broken: (reason) => this.close(reason),
      });
      if (!this.#accepted) this.#write(HEARTBEAT);
    };
    stream.sendMetadata?.(new Metadata());
    if (this.#accepted) carry();
    else stream.once('metadata', carry);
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
    Link.#open.delete(this);
    if (Link.#open.size === 0) {
      clearInterval(Link.#timer);
      Link.#timer = undefined;
    }
    this.#abort();
    this.#events.down(reason, wasUp);
  }

  #write(chunk: Chunk): void {
    this.#idleMs = 0;
    this.#queuedBytes += chunk.data.length;
    this.#writeChunk?.(chunk, () => {
      this.#queuedBytes -= chunk.data.length;
    });
  }

  #receive({ data, more }: Chunk): void {
    if (this.#state === 'down') return;
    this.#silentMs = 0;
    if (this.#state === 'opening') {
      this.#state = 'up';
      if (this.#accepted) this.#write(HEARTBEAT);
      this.#events.up(this);
    }
    if (data.length === 0 || this.#state !== 'up') return;
    if (!more && this.#parts.length === 0) {
      this.#events.packet(plain(data));
      return;
    }
    this.#parts.push(data);
    this.#partBytes += data.length;
    if (this.#partBytes > MAX_LINK_BYTES) this.close('a packet is too large');
    else if (!more) this.#events.packet(this.#takePacket());
  }

  #takePacket(): Uint8Array {
    const parts = this.#parts;
    this.#parts = [];
    this.#partBytes = 0;
    return plain(Buffer.concat(parts));
  }

  #check(): void {
    this.#silentMs += CHECK_MS;
    this.#idleMs += CHECK_MS;
    if (this.#overflowed) this.close('the send queue is full');
    else if (this.#silentMs >= SILENCE_MS) this.close('the other end fell silent');
    else if (this.#idleMs >= HEARTBEAT_MS && this.#state === 'up') this.#write(HEARTBEAT);
  }
}
