import { writeSync } from 'node:fs';
import type { Duplex } from 'node:stream';

/** Small enough to stay in the processor's cache, and for the first client's write not to wait long. */
const BATCH_BYTES = 64 * 1024;

/** A larger frame has nothing to gain. A client's limit on queued bytes does not count what waits here. */
const MAX_BATCHED_BYTES = 4096;

/** The descriptor of a plain TCP socket, or -1 where Node has none to give, as on Windows. */
export function descriptorOf(socket: Duplex): number {
  return 'encrypted' in socket ? -1 : ((socket as { _handle?: { fd?: number } })._handle?.fd ?? -1);
}

/** `writable` turns false before the descriptor is closed, and so before another socket can have it. */
const isClear = (socket: Duplex, descriptor: number): boolean =>
  descriptor >= 0 && socket.writableLength === 0 && socket.writable;

function tryWrite(descriptor: number, bytes: Buffer, start: number, end: number): number {
  try {
    return writeSync(descriptor, bytes, start, end - start);
  } catch {
    // The stream waits if the socket is full, and reports any other error.
    return 0;
  }
}

/**
 * Writes to sockets that have nothing queued go past their streams, whose bookkeeping adds a third to the system
 * call. A tick's frames are first laid out and then written in a row, since each system call empties the processor's
 * caches for the code between two of them.
 */
export class WriteBatch {
  readonly #bytes = Buffer.allocUnsafeSlow(BATCH_BYTES);
  readonly #sockets: Duplex[] = [];
  readonly #descriptors: number[] = [];
  readonly #ends: number[] = [];
  #length = 0;
  #gathering = false;

  /** What `work` writes may wait until it returns. Nothing but `work` can close a socket meanwhile. */
  gather(work: () => void): void {
    this.#gathering = true;
    try {
      work();
    } finally {
      this.#gathering = false;
      this.flush();
    }
  }

  /** Sends `size` bytes, which `lay` puts in `target` from `offset` on. */
  write<Content>(
    socket: Duplex,
    descriptor: number,
    size: number,
    content: Content,
    lay: (target: Buffer, offset: number, content: Content) => void,
  ): void {
    const waits = this.#gathering && size <= MAX_BATCHED_BYTES;
    if (!waits || this.#length + size > BATCH_BYTES) this.flush();
    if (waits && isClear(socket, descriptor)) {
      lay(this.#bytes, this.#length, content);
      this.#length += size;
      this.#sockets.push(socket);
      this.#descriptors.push(descriptor);
      this.#ends.push(this.#length);
      return;
    }
    // A socket that is not clear has nothing waiting here, so the order holds.
    const clear = isClear(socket, descriptor);
    const frames = clear && size <= BATCH_BYTES ? this.#bytes : Buffer.allocUnsafe(size);
    lay(frames, 0, content);
    const written = clear ? tryWrite(descriptor, frames, 0, size) : 0;
    if (written < size)
      socket.write(frames === this.#bytes ? Buffer.from(frames.subarray(written, size)) : frames.subarray(written));
  }

  /** Call before anything else writes to a socket, or closes it. */
  flush(): void {
    const [bytes, sockets, descriptors, ends] = [this.#bytes, this.#sockets, this.#descriptors, this.#ends];
    if (ends.length === 0) return;
    let allClear = true;
    for (let index = 0, start = 0; index < ends.length; start = ends[index++]) {
      const clear = allClear || isClear(sockets[index], descriptors[index]);
      const rest = start + (clear ? tryWrite(descriptors[index], bytes, start, ends[index]) : 0);
      if (rest === ends[index]) continue;
      allClear = false;
      sockets[index].write(Buffer.from(bytes.subarray(rest, ends[index])));
    }
    this.#length = sockets.length = descriptors.length = ends.length = 0;
  }
}
