import {
  type ClientMessage,
  CloseCode,
  type GatewayMessage,
  type Position,
  type ServerMessage,
} from '@kiwano/protocol';
import { openSocket } from '#socket';
import { MAX_HELD, MAX_UNSENT_BYTES } from './bounds.ts';
import { type Codec, type Frame, frameBytes } from './codec.ts';
import { KiwanoError } from './error.ts';
import { ABNORMAL_CLOSURE, NORMAL_CLOSURE, PROTOCOL_ERROR } from './standard-closes.ts';

/** Some ingresses close with 1001 in the client's name when they reload. The SDK itself leaves with 1000. */
const RESUME_AFTER_GOING_AWAY = 'on1001=resume';

export interface Ending {
  code: number;
  reason: string;
  /** Set when the socket never opened, or the SDK gave it up. */
  error?: KiwanoError;
}

export interface Receiver {
  message(message: ServerMessage<Position>): void;
  /** Called once, and last. */
  end(ending: Ending): void;
}

/** One WebSocket, as messages in and out. It knows nothing of the avatar, which can outlive it. */
export class Connection {
  receiver: Receiver;
  bytesReceived = 0;
  readonly #socket: ReturnType<typeof openSocket>;
  readonly #codec: Codec;
  #held: (() => void)[] | undefined;
  #ended = false;
  /**
   * A page in the back/forward cache keeps its socket, and answers pings. So the avatar is removed, and the SDK sees
   * a broken link, which it mends if the page's timers ever run again.
   */
  readonly #leavePage = (): void => this.#end({ code: ABNORMAL_CLOSURE, reason: 'the page was left' });

  /** Sends `greeting` as soon as the socket opens. */
  constructor(url: string, codec: Codec, greeting: ClientMessage<Position>, receiver: Receiver) {
    this.receiver = receiver;
    this.#codec = codec;
    try {
      this.#socket = openSocket(`${url}${url.includes('?') ? '&' : '?'}${RESUME_AFTER_GOING_AWAY}`, codec.protocol);
    } catch (cause) {
      // A browser refuses ws:// on an https:// page right here.
      throw openingError(url, cause as Error);
    }
    this.#watchPage();
    let opened = false;
    let cause: Error | undefined;
    this.#socket.onopen = () => {
      opened = true;
      this.send(greeting);
    };
    this.#socket.onmessage = ({ data }: MessageEvent<Frame | ArrayBuffer>) => {
      this.#receive(typeof data === 'string' || ArrayBuffer.isView(data) ? data : new Uint8Array(data));
    };
    // Node tells the cause; browsers keep it from scripts.
    this.#socket.onerror = (event: Event) => {
      cause = (event as ErrorEvent).error;
    };
    this.#socket.onclose = ({ code, reason }: CloseEvent) => {
      this.#end({ code, reason, error: opened ? undefined : openingError(url, cause) });
    };
  }

  get unsentBytes(): number {
    // React Native does not count them.
    return this.#socket.bufferedAmount ?? 0;
  }

  send(message: ClientMessage<Position> | GatewayMessage<Position>): void {
    if (this.#ended) return;
    this.#socket.send(this.#codec.encode(message));
    if (this.unsentBytes <= MAX_UNSENT_BYTES) return;
    // The sender may be a listener, whose update must finish before the end is told.
    this.hold();
    const error = new KiwanoError('backlog', `over ${MAX_UNSENT_BYTES} bytes wait to be sent`);
    this.abandon(error.message, error);
  }

  /** Keeps what arrives from the receiver until a later turn of the event loop. */
  hold(): void {
    if (this.#held) return;
    this.#held = [];
    setTimeout(() => this.#release(), 0);
  }

  /** Removes the avatar. It ends at once, without waiting for the server's half of the closing handshake. */
  close(): void {
    this.#end({ code: NORMAL_CLOSURE, reason: '' });
  }

  /** Likewise, but leaves the avatar to be resumed. */
  abandon(reason: string, error?: KiwanoError): void {
    this.#end({ code: ABNORMAL_CLOSURE, reason, error }, CloseCode.resuming);
  }

  #receive(frame: Frame): void {
    if (this.#ended) return;
    this.bytesReceived += frameBytes(frame);
    this.#read(() => {
      for (const message of this.#codec.decode(frame)) {
        if (this.#held) this.#held.push(() => this.#read(() => this.receiver.message(message)));
        else this.receiver.message(message);
      }
    });
    if (this.#held && this.#held.length > MAX_HELD) this.#release();
  }

  /** Whatever `action` throws means that the server has sent something unreadable. */
  #read(action: () => void): void {
    try {
      action();
    } catch (cause) {
      const message = `the server sent something unreadable: ${(cause as Error).message}`;
      this.#end({ code: PROTOCOL_ERROR, reason: message, error: new KiwanoError('bad_reply', message, { cause }) });
    }
  }

  /** Moves behind the page's listeners so far, which may have a last message to send. */
  #watchPage(): void {
    globalThis.removeEventListener?.('pagehide', this.#leavePage);
    if (!this.#ended) globalThis.addEventListener?.('pagehide', this.#leavePage);
  }

  #release(): void {
    this.#watchPage();
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const deliver of held) deliver();
  }

  #end(ending: Ending, closeCode: number = NORMAL_CLOSURE): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#watchPage();
    this.#socket.close(closeCode);
    if (this.#held) this.#held.push(() => this.receiver.end(ending));
    else this.receiver.end(ending);
  }
}

function openingError(url: string, cause: Error | undefined): KiwanoError {
  const code = /response: (503|429)$/.test(cause?.message ?? '') ? 'overloaded' : 'unreachable';
  return new KiwanoError(code, `cannot open ${url}${cause?.message ? `: ${cause.message}` : ''}`, { cause });
}
