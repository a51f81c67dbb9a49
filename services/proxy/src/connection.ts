import { randomBytes } from 'node:crypto';
import type { Duplex } from 'node:stream';
import {
  BINARY_PROTOCOL,
  type ClientMessage,
  CloseCode,
  type ErrorCode,
  encodeJson,
  parseClientMessage,
  type Ref,
  replyRecord,
  type WorldSettings,
} from '@kiwano/protocol';
import { type ClaimKeeper, ignoreOutage } from '@kiwano/registry';
import { MAX_QUEUED_BYTES, type Relay, type Session } from '@kiwano/relay';
import type { WebSocket } from 'ws';
import type { ProxyMetrics } from './metrics.ts';
import { SocketOutlet } from './socket-outlet.ts';

/** Messages that may follow a `join` before it is answered. */
const MAX_PIPELINED = 64;
const RETRY_AFTER_MS = 1000;

/** Closes that say that the avatar is done: normal, going away, and no code at all. */
const FINAL_CLOSES = [1000, 1001, 1005];

const NO_STATE = new Uint8Array(0);

type Join = Extract<ClientMessage, { type: 'join' }>;

/** What all connections of a proxy share. */
export interface Venue {
  relay: Relay;
  claims: ClaimKeeper;
  /** The avatars of this proxy, by id. */
  sessions: Map<string, Session>;
  metrics: ProxyMetrics;
  world(): WorldSettings;
}

const packState = (state: unknown): Uint8Array =>
  state === undefined || state === null ? NO_STATE : encodeJson(state);

/** One client's socket: reads its messages, and hands the valid ones to the relay. */
export class Connection {
  /** Whether anything has come since the last ping. */
  heard = true;
  readonly #venue: Venue;
  readonly #webSocket: WebSocket;
  readonly #outlet: SocketOutlet;
  readonly #binary: boolean;
  #session: Session | undefined;
  /** Present while a join waits for the registry. */
  #pipelined: ClientMessage[] | undefined;

  constructor(venue: Venue, webSocket: WebSocket, socket: Duplex) {
    this.#venue = venue;
    this.#webSocket = webSocket;
    this.#binary = webSocket.protocol === BINARY_PROTOCOL;
    this.#outlet = new SocketOutlet(webSocket, socket, this.#binary, venue.metrics.traffic, (code, reason) =>
      this.close(code, reason),
    );
    webSocket.on('message', (data: Buffer, isBinary) => this.#receive(data, isBinary));
    webSocket.on('pong', () => {
      this.heard = true;
    });
    // After a bad frame, `ws` closes the socket by itself.
    webSocket.on('error', () => this.#end(false));
    webSocket.on('close', (code) => {
      venue.metrics.countClose(code);
      this.#end(FINAL_CLOSES.includes(code));
    });
  }

  close(code: number, reason: string): void {
    this.#end(false);
    this.#webSocket.close(code, reason);
  }

  ping(): void {
    this.heard = false;
    this.#webSocket.ping();
  }

  terminate(): void {
    this.#webSocket.terminate();
  }

  #end(final: boolean): void {
    const session = this.#session;
    this.#session = undefined;
    if (session && final) this.#venue.relay.leave(session);
    else if (session) this.#venue.relay.detach(session);
  }

  #receive(data: Buffer, isBinary: boolean): void {
    if (this.#webSocket.readyState !== this.#webSocket.OPEN) return;
    this.heard = true;
    this.#venue.metrics.traffic.receivedMessages++;
    if (isBinary !== this.#binary) {
      this.#refuse('bad_message', `this connection takes ${this.#binary ? 'binary' : 'text'} frames`);
      return;
    }
    const parsed = parseClientMessage(data, isBinary);
    if ('problem' in parsed) this.#refuse('bad_message', parsed.problem, parsed.ref);
    else this.#handle(parsed.message);
  }

  #handle(message: ClientMessage): void {
    const { ref } = message;
    if (this.#pipelined) {
      if (this.#pipelined.length < MAX_PIPELINED) this.#pipelined.push(message);
      else this.#refuse('rate_limited', 'too many messages before the welcome', ref);
    } else if (message.type === 'join') {
      if (this.#session) this.#refuse('already_joined', 'this connection has an avatar: leave first', ref);
      else void this.#join(message);
    } else if (!this.#session) this.#refuse('not_joined', 'send join first', ref);
    else if (!this.#play(this.#session, message))
      this.#refuse('rate_limited', 'too many requests wait for a shard', ref);
  }

  /** Returns false if the request cannot be taken now. */
  #play(session: Session, message: Exclude<ClientMessage, Join>): boolean {
    const { relay } = this.#venue;
    const { ref } = message;
    switch (message.type) {
      case 'send':
        return relay.send(session, encodeJson(message.data), message.to, ref);
      case 'neighbors':
        return relay.askNeighbors(session, ref);
      case 'move':
        relay.move(session, message);
        break;
      case 'state':
        relay.setState(session, packState(message.state));
        break;
      case 'leave':
        this.#end(true);
        break;
    }
    if (ref !== undefined) this.#reply(replyRecord({ type: 'ack', ref }));
    return true;
  }

  async #join(join: Join): Promise<void> {
    const { relay, claims } = this.#venue;
    const refusal = relay.refusal(join);
    if (refusal) {
      this.#refuse('overloaded', refusal, join.ref, RETRY_AFTER_MS);
      return;
    }
    const id = join.id ?? randomBytes(9).toString('base64url');
    const pipelined: ClientMessage[] = [];
    this.#pipelined = pipelined;
    const claim = await claims.claim(id).catch(ignoreOutage);
    this.#pipelined = undefined;

    if (claim?.taken) this.close(CloseCode.idTaken, 'this id is in use');
    else if (!claim) this.#refuse('overloaded', 'the registry is unreachable', join.ref, RETRY_AFTER_MS);
    else this.#welcome(join, id, claim.connection);
    if (this.#webSocket.readyState === this.#webSocket.OPEN) for (const message of pipelined) this.#handle(message);
  }

  #welcome(join: Join, id: string, connection: number): void {
    const { relay, claims, sessions, world } = this.#venue;
    // Others may have taken the last places meanwhile.
    const refusal = relay.refusal(join);
    if (refusal || this.#webSocket.readyState !== this.#webSocket.OPEN) {
      claims.release(id, connection);
      if (refusal) this.#refuse('overloaded', refusal, join.ref, RETRY_AFTER_MS);
      return;
    }
    const resume = randomBytes(16).toString('base64url');
    this.#outlet.write(replyRecord({ type: 'welcome', ref: join.ref, id, resume, resumed: false, world: world() }));
    this.#session = relay.admit({ id, connection, pose: join, state: packState(join.state), outlet: this.#outlet });
    sessions.set(id, this.#session);
  }

  #refuse(code: ErrorCode, message: string, ref?: Ref, retryAfterMs?: number): void {
    this.#venue.metrics.refusals.inc({ code });
    this.#reply(replyRecord({ type: 'error', ref, code, message, retryAfterMs }));
  }

  #reply(record: Uint8Array): void {
    if (this.#session) this.#venue.relay.reply(this.#session, record);
    else if (this.#outlet.queuedBytes < MAX_QUEUED_BYTES) this.#outlet.write(record);
    else this.close(CloseCode.tooSlow, 'the client does not read its replies');
  }
}
