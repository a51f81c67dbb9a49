import { type ServerDuplexStream, status } from '@grpc/grpc-js';
import { openChannel } from './channel.ts';
import type { FleetSecurity } from './fleet-security.ts';
import type { Chunk } from './generated/kiwano/v2/services.pb.ts';
import { linkMethod } from './grpc-methods.ts';
import { DISTRUSTED } from './guards.ts';
import { helloMetadata, readHello } from './hello.ts';
import { Link, type StreamEvents } from './link.ts';
import { type Codec, encode, type LinkEvents, type LinkSet } from './methods.ts';

const REDIAL_MS = 250;
const CLOSED = 'the link is unused';

export interface LinksOptions<In, Out> extends LinkEvents<In> {
  /** This member's id. */
  self: string;
  /** Of the kind of link. */
  name: string;
  security?: FleetSecurity;
  incoming: Codec<In>;
  outgoing: Codec<Out>;
}

/** At most one link to each other member, whether dialed or accepted. Dialed ones are kept up. */
export class Links<In, Out> implements LinkSet<Out> {
  readonly traffic = { sentBytes: 0, receivedBytes: 0, sentPackets: 0, receivedPackets: 0 };
  readonly #options: LinksOptions<In, Out>;
  readonly #open = new Map<string, Link>();
  readonly #up = new Map<string, Link>();
  #targets = new Map<string, string>();
  readonly #failing = new Set<string>();
  #redial: NodeJS.Timeout | undefined;

  constructor(options: LinksOptions<In, Out>) {
    this.#options = options;
  }

  get name(): string {
    return this.#options.name;
  }

  get queuedBytes(): number {
    return [...this.#up.values()].reduce((sum, link) => sum + link.queuedBytes, 0);
  }

  /** Whether every target has been reached, or at least tried. */
  get settled(): boolean {
    return [...this.#targets.keys()].every((id) => this.#up.has(id) || this.#failing.has(id));
  }

  /** Those to dial. A link to one that is no longer named stays until it breaks: the list may be wrong, the link is not. */
  dial(targets: { id: string; address: string }[]): void {
    this.#targets = new Map(targets.map(({ id, address }) => [id, address]));
    for (const id of this.#failing) if (!this.#targets.has(id)) this.#failing.delete(id);
    this.#dialMissing();
  }

  accept(call: ServerDuplexStream<Chunk, Chunk>): void {
    const { from, to } = readHello(call.metadata);
    if (from === '' || to !== this.#options.self) {
      call.emit('error', { code: status.NOT_FOUND, details: 'another process has this address now' });
      return;
    }
    this.#open.get(from)?.close('the other end dialed again');
    this.#open.set(from, new Link(call, () => call.end(), this.#events(from)));
  }

  /** Does nothing if the link is down, which the other end learns in its own way. */
  send(id: string, packet: Out): void {
    const link = this.#up.get(id);
    if (!link) return;
    const bytes = encode(this.#options.outgoing, packet);
    this.traffic.sentBytes += bytes.length;
    this.traffic.sentPackets++;
    link.send(bytes);
  }

  /** Ends a link without reporting it down. */
  close(id: string): void {
    this.#open.get(id)?.close(CLOSED);
  }

  /** Breaks every link. Targets are dialed again. */
  breakAll(reason: string): void {
    for (const link of [...this.#open.values()]) link.close(reason);
  }

  stop(): void {
    clearTimeout(this.#redial);
    this.#targets.clear();
    this.breakAll('shutting down');
  }

  #dialSoon(): void {
    this.#redial ??= setTimeout(
      () => {
        this.#redial = undefined;
        this.#dialMissing();
      },
      REDIAL_MS - (performance.now() % REDIAL_MS),
    );
  }

  #dialMissing(): void {
    const { self, security } = this.#options;
    const method = linkMethod(this);
    for (const [id, address] of this.#targets) {
      if (this.#open.has(id)) continue;
      const channel = openChannel(address, security);
      const metadata = helloMetadata({ from: self, to: id });
      const call = channel.makeBidiStreamRequest(
        method.path,
        method.requestSerialize,
        method.responseDeserialize,
        metadata,
      );
      const abort = (): void => {
        call.cancel();
        channel.close();
      };
      this.#open.set(id, new Link(call, abort, this.#events(id, address)));
    }
  }

  #events(id: string, dialed?: string): StreamEvents {
    const options = this.#options;
    return {
      up: (link) => {
        this.#up.set(id, link);
        this.#failing.delete(id);
        options.up(id);
      },
      packet: (bytes) => {
        this.traffic.receivedBytes += bytes.length;
        this.traffic.receivedPackets++;
        const packet = this.#decode(id, bytes);
        if (packet) options.packet(id, packet);
      },
      down: (reason, wasUp) => {
        this.#open.delete(id);
        this.#up.delete(id);
        if (this.#targets.has(id)) this.#dialSoon();
        if (reason === CLOSED) return;
        if (wasUp) options.down(id, reason);
        else if (dialed && !this.#failing.has(id)) {
          this.#failing.add(id);
          if (!reason.startsWith(DISTRUSTED)) options.unreachable?.(id, dialed, reason);
        }
      },
    };
  }

  #decode(id: string, bytes: Uint8Array): In | undefined {
    try {
      return this.#options.incoming.decode(bytes);
    } catch (error) {
      this.#open.get(id)?.close(`a packet cannot be read: ${(error as Error).message}`);
      return undefined;
    }
  }
}
