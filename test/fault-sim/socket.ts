import { hashText } from '@kiwano/geometry';
import { ServerDecoder, type ServerMessage } from '@kiwano/protocol';
import type { ClientConnection } from '@kiwano/proxy-core';
import type { Fleet } from './fleet.ts';
import { lengthen, shorten } from './long-states.ts';
import type { ProxyProcess } from './processes.ts';

/** The client's end of a connection to a proxy. It sends JSON, and reads the binary records. */
export abstract class Socket {
  readonly name: string;
  readonly proxy: ProxyProcess;
  open = true;
  /** Present if the server has closed it. */
  closeCode: number | undefined;
  queuedBytes = 0;
  unixMs = 0;
  protected readonly fleet: Fleet;
  readonly #decoder = new ServerDecoder();
  readonly #connection: ClientConnection;
  /** Those that ask for differences put their JSON in binary frames. */
  readonly #binary: boolean;

  constructor(name: string, fleet: Fleet, proxy: ProxyProcess) {
    this.name = name;
    this.fleet = fleet;
    this.proxy = proxy;
    // Random, but without a roll, so that a seed plays the same either way.
    this.#binary = hashText(`${name} ${fleet.time.nowMs}`, 0) % 2 === 0;
    this.#connection = proxy.core.connect({ outlet: this, binary: this.#binary, pause() {} });
  }

  get connected() {
    return this.open && this.proxy.alive;
  }

  send(message) {
    const asks = this.#binary && ['join', 'watch', 'gateway'].includes(message.type);
    const text = JSON.stringify({ ...lengthen(message), ...(asks && { differences: true }) });
    const bytes = Buffer.from(this.#binary ? `\0${text}` : text);
    if (this.open) this.proxy.step(() => this.closeCode || this.#connection.receive(bytes, this.#binary));
  }

  /** Unless that is `final`, the connection just breaks. */
  hangUp(final: boolean) {
    this.open = false;
    this.proxy.step(() => this.#connection.end(final));
  }

  /** Called by the proxy, as is the next. */
  close(code: number) {
    if (this.open) this.closeCode = code;
    this.open = false;
    this.#connection.end(false);
  }

  write(records: Uint8Array) {
    for (const message of this.open ? this.#decoder.decode(records) : []) {
      const garbled = shorten(message);
      this.check(!garbled, () => `was shown the state ${JSON.stringify(garbled)}`);
      this.receive(message);
    }
  }

  protected abstract receive(message: ServerMessage): void;

  check(holds: boolean, fault: () => string) {
    if (!holds) this.fleet.fail(`${this.name} ${fault()}`);
  }
}
