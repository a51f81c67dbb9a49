import { hashText } from '@kiwano/geometry';
import type { ServerMessage } from '@kiwano/protocol';
import type { Fleet } from './fleet.ts';
import { shorten } from './long-states.ts';
import type { ProxyProcess } from './processes.ts';
import { Wire, type WireListener } from './wire.ts';

/** The client's end of a connection to a proxy. A relocation gives it another wire. */
export abstract class Socket implements WireListener {
  readonly name: string;
  wire: Wire;
  open = true;
  /** Present if the server has closed it. */
  closeCode: number | undefined;
  queuedBytes = 0;
  protected readonly fleet: Fleet;

  constructor(name: string, fleet: Fleet, proxy: ProxyProcess) {
    this.name = name;
    this.fleet = fleet;
    // Random, but without a roll, so that a seed plays the same either way.
    this.wire = new Wire(proxy, hashText(`${name} ${fleet.time.nowMs}`, 0) % 2 === 0, this);
  }

  get proxy() {
    return this.wire.proxy;
  }

  get connected() {
    return this.open && this.proxy.alive;
  }

  send(message) {
    this.wire.send(message);
  }

  /** Unless that is `final`, the connection just breaks. */
  hangUp(final: boolean) {
    this.open = false;
    this.wire.hangUp(final);
  }

  closed(code: number, _: Wire) {
    this.closeCode = code;
    this.open = false;
  }

  take(message: ServerMessage, _: Wire) {
    const garbled = shorten(message);
    this.check(!garbled, () => `was shown the state ${JSON.stringify(garbled)}`);
    this.receive(message);
  }

  protected abstract receive(message: ServerMessage): void;

  check(holds: boolean, fault: () => string) {
    if (!holds) this.fleet.fail(`${this.name} ${fault()}`);
  }
}
