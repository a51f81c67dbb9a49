import { ServerDecoder, type ServerMessage } from '@kiwano/protocol';
import type { ClientConnection } from '@kiwano/proxy-core';
import { lengthen } from './long-states.ts';
import type { ProxyProcess } from './processes.ts';

export interface WireListener {
  readonly queuedBytes: number;
  take(message: ServerMessage, wire: Wire): void;
  closed(code: number, wire: Wire): void;
}

/** One WebSocket to a proxy. It sends JSON, and reads the binary records. */
export class Wire {
  readonly proxy: ProxyProcess;
  /** Those that ask for differences put their JSON in binary frames. */
  readonly binary: boolean;
  open = true;
  unixMs = 0;
  #closedByProxy = false;
  readonly #listener: WireListener;
  readonly #decoder = new ServerDecoder();
  readonly #connection: ClientConnection;

  constructor(proxy: ProxyProcess, binary: boolean, listener: WireListener) {
    this.proxy = proxy;
    this.binary = binary;
    this.#listener = listener;
    this.#connection = proxy.core.connect({ outlet: this, binary, pause() {} });
  }

  get queuedBytes() {
    return this.#listener.queuedBytes;
  }

  send(message) {
    const asks = this.binary && ['join', 'watch', 'gateway'].includes(message.type);
    const text = JSON.stringify({ ...lengthen(message), ...(asks && { differences: true }) });
    const bytes = Buffer.from(this.binary ? `\0${text}` : text);
    if (this.open) this.proxy.step(() => this.#closedByProxy || this.#connection.receive(bytes, this.binary));
  }

  hangUp(final: boolean) {
    this.open = false;
    this.proxy.step(() => this.#connection.end(final));
  }

  /** Called by the proxy, as is the next. */
  close(code: number) {
    if (this.open) {
      this.#closedByProxy = true;
      this.#listener.closed(code, this);
    }
    this.open = false;
    this.#connection.end(false);
  }

  write(records: Uint8Array) {
    for (const message of this.open ? this.#decoder.decode(records) : []) this.#listener.take(message, this);
  }
}
