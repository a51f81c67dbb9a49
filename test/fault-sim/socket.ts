import { ServerDecoder, type ServerMessage } from '@kiwano/protocol';
import type { ClientConnection } from '@kiwano/proxy-core';
import type { Fleet } from './fleet.ts';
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

  constructor(name: string, fleet: Fleet, proxy: ProxyProcess) {
    this.name = name;
    this.fleet = fleet;
    this.proxy = proxy;
    this.#connection = proxy.core.connect({ outlet: this, binary: false, pause() {} });
  }

  get connected() {
    return this.open && this.proxy.alive;
  }

  send(message) {
    const bytes = Buffer.from(JSON.stringify(message));
    if (this.open) this.proxy.step(() => this.closeCode || this.#connection.receive(bytes, false));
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
    if (this.open) for (const message of this.#decoder.decode(records)) this.receive(message);
  }

  protected abstract receive(message: ServerMessage): void;

  check(holds: boolean, fault: () => string) {
    if (!holds) this.fleet.fail(`${this.name} ${fault()}`);
  }
}
