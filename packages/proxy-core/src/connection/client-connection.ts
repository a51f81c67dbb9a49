import { type ClientMessage, type Limits, parseClientMessage } from '@kiwano/protocol';
import type { Outlet } from '../delivery/outlet.ts';
import type { ProxyFeature } from '../feature.ts';
import type { ClientLink, Conversation } from './conversation.ts';
import { PlayerConnection, type PlayerConnectionParts } from './player-connection.ts';
import { RateLimiter, READ_FACTOR } from './rate-limiter.ts';

/** A client's socket, as the service gives it to the logic. */
export interface Transport {
  readonly outlet: Outlet;
  readonly binary: boolean;
  /** Reads nothing for at least this long. */
  pause(pauseMs: number): void;
}

type Parts = PlayerConnectionParts & { limits: Limits; features: readonly ProxyFeature[] };

/** Reads one client's frames at a bounded pace, and hands the valid messages to its conversation. */
export class ClientConnection {
  readonly #parts: Parts;
  readonly #transport: Transport;
  readonly #ended: () => void;
  #pace: RateLimiter;
  #conversation: Conversation;

  constructor(parts: Parts, transport: Transport, ended: () => void) {
    this.#parts = parts;
    this.#ended = ended;
    this.#transport = transport;
    this.#pace = new RateLimiter(parts.settings, parts.clock);
    this.#conversation = new PlayerConnection(parts, transport.outlet, this.#pace);
  }

  get isPlayer(): boolean {
    return this.#conversation instanceof PlayerConnection;
  }

  get relocatable(): boolean {
    return this.#conversation.relocatable;
  }

  askToMove(): boolean {
    return this.#conversation.askToMove();
  }

  /** Call for every frame, pings and pongs too. Even refusing takes time, so a flood is left to wait in the sender's buffers. */
  count(frameBytes: number): void {
    const pauseMs = this.#pace.read(frameBytes);
    if (pauseMs > 0) this.#transport.pause(pauseMs);
  }

  receive(data: Uint8Array, binary: boolean): void {
    const conversation = this.#conversation;
    if (binary !== this.#transport.binary) {
      conversation.refuse({
        code: 'bad_message',
        message: `this connection takes ${binary ? 'text' : 'binary'} frames`,
      });
    } else if (conversation.receive) conversation.receive(data, binary);
    else {
      const parsed = parseClientMessage(data, binary, this.#parts.limits);
      // A JSON client gets whole values, so differences would only cost the proxy memory.
      if (!binary && 'message' in parsed && 'differences' in parsed.message) parsed.message.differences = undefined;
      if ('problem' in parsed) conversation.refuse({ code: 'bad_message', message: parsed.problem }, parsed.ref);
      else if (!this.#handOver(parsed.message)) conversation.handle(parsed.message);
    }
  }

  /** Unless that is `final`, what the connection had in the world stays for the grace period. */
  end(final: boolean): void {
    for (const feature of this.#parts.features) feature.disconnected?.(this.#conversation);
    this.#conversation.end(final);
    this.#ended();
  }

  /** Returns whether a feature has taken the connection over. */
  #handOver(message: ClientMessage): boolean {
    const conversation = this.#conversation;
    if (!(conversation instanceof PlayerConnection && conversation.vacant)) return false;
    const { settings, clock, features } = this.#parts;
    const link: ClientLink = {
      outlet: this.#transport.outlet,
      limiter: conversation.limiter,
      pause: (pauseMs) => this.#transport.pause(pauseMs),
      trust: () => {
        const messagesPerSecond = settings.gatewayMessagesPerSecond / READ_FACTOR;
        this.#pace = new RateLimiter({ ...settings, messagesPerSecond, sendBytesPerSecond: 0 }, clock);
      },
    };
    for (const feature of features) {
      const next = feature.greet?.(message, link);
      if (!next) continue;
      conversation.end(true);
      this.#conversation = next;
      return true;
    }
    return false;
  }
}
