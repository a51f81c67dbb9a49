import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import {
  BINARY_PROTOCOL,
  type ClientMessage,
  CloseCode,
  parseClientMessage,
  type ServerMessage,
} from '@kiwano/protocol';
import { ReferenceEncoder } from '@kiwano/protocol/testing';
import { onTestFinished } from 'vitest';
import { type WebSocket, WebSocketServer } from 'ws';
import type { Avatar } from '../types.ts';

export const WORLD = {
  geometry: 'plane',
  k: 3,
  tickHz: 10,
  lingerMs: 1000,
  resumeGraceMs: 10_000,
  pingIntervalMs: 600_000,
  maxFrameBytes: 65_536,
  maxStateBytes: 1024,
  maxDataBytes: 8192,
  maxNesting: 32,
  messagesPerSecond: 60,
  messageBurst: 120,
  sendBytesPerSecond: 16_384,
  objectRange: 100,
  maxObjectsInView: 500,
  maxObjectsPerAvatar: 100,
} as const;
export const WELCOME: ServerMessage = { type: 'welcome', id: 'me', resume: 'r', resumed: false, world: WORLD };
export const FIRST_VIEW: ServerMessage = { type: 'update', time: 0, reset: true };

/** The server's end of one connection, in the codec that the client asked for. */
export class Peer {
  readonly socket: WebSocket;
  /** Each message, or the problem with it. */
  readonly received: (ClientMessage | string)[] = [];
  readonly closed: Promise<number>;
  bytesSent = 0;
  readonly #encoder = new ReferenceEncoder();

  constructor(socket: WebSocket) {
    this.socket = socket;
    this.closed = new Promise((resolve) => socket.on('close', resolve));
  }

  get binary(): boolean {
    return this.socket.protocol === BINARY_PROTOCOL;
  }

  /** In one frame if binary, and else in frames that leave back to back. */
  send(...messages: ServerMessage[]): void {
    const frames = this.binary
      ? [Buffer.concat(messages.map((message) => this.#encoder.encode(message)))]
      : messages.map((message) => Buffer.from(JSON.stringify(message)));
    for (const frame of frames) {
      this.bytesSent += frame.length;
      this.socket.send(frame, { binary: this.binary });
    }
  }
}

type Handlers = { [Type in ClientMessage['type']]?: (peer: Peer, message: ClientMessage) => void };

export interface ScriptedServer {
  url: string;
  socketUrl: string;
  peers: Peer[];
}

/** A real HTTP and WebSocket server for one test. Unless told otherwise it names itself, welcomes and lets go. */
export async function serve(script: Handlers & { http?: RequestListener } = {}): Promise<ScriptedServer> {
  const handlers: Handlers = {
    join: (peer) => peer.send(WELCOME),
    leave: (peer, { ref = '' }) => peer.send({ type: 'ack', ref }),
    ...script,
  };
  const http = createServer(script.http ?? ((_, response) => response.end(JSON.stringify({ url: `ws://${host}` }))));
  const sockets = new WebSocketServer({ server: http });
  const peers: Peer[] = [];
  sockets.on('connection', (socket) => {
    const peer = new Peer(socket);
    peers.push(peer);
    socket.on('message', (frame: Buffer, binary) => {
      const parsed = binary === peer.binary ? parseClientMessage(frame, binary) : { problem: 'wrong kind of frame' };
      peer.received.push('message' in parsed ? parsed.message : parsed.problem);
      if ('message' in parsed) handlers[parsed.message.type]?.(peer, parsed.message);
    });
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const host: string = `127.0.0.1:${(http.address() as AddressInfo).port}`;
  onTestFinished(() => {
    // A final close, or the clients would go on dialing a port that another test may get.
    for (const { socket } of peers) {
      socket.close(CloseCode.kicked);
      socket.resume();
    }
    http.close().closeAllConnections();
  });
  return { url: `http://${host}`, socketUrl: `ws://${host}`, peers };
}

/** An address that accepts connections and hangs up on each. */
export async function deadHost(): Promise<string> {
  const server = createServer().on('connection', (socket) => socket.on('data', () => socket.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Every event from now on, as short lines such as "enter a". */
export function logEvents(me: Avatar): string[] {
  const log: string[] = [];
  for (const name of ['enter', 'move', 'state', 'leave'] as const) me.on(name, ({ id }) => log.push(`${name} ${id}`));
  me.on('message', ({ from, data }) => log.push(`message ${from} ${JSON.stringify(data)}`));
  me.on('update', ({ time }) => log.push(`update ${time}`));
  me.on('error', ({ code }) => log.push(`error ${code}`));
  me.on('drop', ({ code }) => log.push(`drop ${code}`));
  me.on('reconnect', ({ resumed }) => log.push(`reconnect ${resumed}`));
  me.on('close', ({ code }) => log.push(`close ${code}`));
  return log;
}
