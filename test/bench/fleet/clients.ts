import { placeKey } from '@kiwano/geometry';
import { createCrowd, MOVE_INTERVAL_MS, MoveSchedule, seededRandom } from '@kiwano/loadgen/models';
import { ByteReader, encodeClientMessage, ServerDecoder, ServerRecord, toSteps } from '@kiwano/protocol';
import { cpuMs } from '../../support/lockstep.ts';
import { LATENCY_MS } from './network.ts';
import type { Roles } from './roles.ts';

/** The mean length of a visit. */
export const STAY_MS = 600_000;
/** The share of the crowd that is offline, so that a newcomer does not appear where somebody has just left. */
const SPARE = 0.01;

const decoder = new ServerDecoder();

/** A client's connection, which reads every record but the updates. */
class Socket {
  queuedBytes = 0;
  unixMs = 0;
  readonly client: Client;
  readonly proxy: string;
  #connection;

  constructor(client: Client, proxy: string) {
    const host = client.clients.roles.proxies.get(proxy);
    this.client = client;
    this.proxy = proxy;
    this.#connection = host.core.connect({ outlet: this, binary: true, pause() {} });
    host.connections++;
  }

  send(frame: Uint8Array) {
    this.#connection?.receive(frame, true);
  }

  end(final: boolean) {
    const connection = this.#connection;
    if (!connection) return;
    this.#connection = undefined;
    this.client.clients.roles.proxies.get(this.proxy).connections--;
    connection.end(final);
  }

  close() {
    this.end(false);
  }

  write(records: Uint8Array) {
    if (records[0] === ServerRecord.update) return;
    for (const reader = new ByteReader(records); !reader.done; ) {
      const start = reader.offset;
      const isUpdate = reader.byte() === ServerRecord.update;
      const length = reader.varint();
      reader.offset += length;
      for (const message of isUpdate ? [] : decoder.decode(records.slice(start, reader.offset)))
        this.client.clients.roles.time.after(LATENCY_MS, () => this.client.hear(this, message));
    }
  }
}

/** It joins, moves and changes proxies as the SDK does. */
class Client {
  readonly clients: Clients;
  readonly index: number;
  readonly id: string;
  socket: Socket;
  resume: string | undefined;
  /** While it changes proxies. */
  next: Socket | undefined;
  paused = false;

  constructor(clients: Clients, index: number, id: string, proxy?: string) {
    this.clients = clients;
    this.index = index;
    this.id = id;
    this.socket = new Socket(this, proxy ?? this.#allocate());
    this.#join(this.socket);
  }

  get position() {
    const { x, y } = this.clients.crowd;
    return { x: x[this.index], y: y[this.index] };
  }

  hear(socket: Socket, message) {
    const { socket: current, next } = this;
    const pass = (to: Socket) => to.send(encodeClientMessage(message));
    if (message.type === 'error') this.clients.roles.time.failure ??= new Error(JSON.stringify(message));
    if (message.type === 'welcome') this.resume = message.resume;
    if (message.type === 'welcome' && socket === next) {
      this.clients.relocations++;
      this.socket = next;
      this.#endMove(current);
    }
    if (message.type !== 'relocate') return;
    if (message.step === 'open') this.#lookForProxy();
    else if (message.step === 'stay') this.#endMove(next);
    else if (next) pass(message.step === 'switch' ? next : current);
    if (message.step === 'pause') this.paused = true;
  }

  leave() {
    this.next?.end(true);
    this.socket.end(true);
  }

  #allocate() {
    const { x, y } = this.position;
    return this.clients.roles.allocate(placeKey('default', { x: toSteps(x), y: toSteps(y) }));
  }

  #join(socket: Socket, more = {}) {
    const asks = { times: true, differences: true, relocatable: true };
    socket.send(encodeClientMessage({ type: 'join', id: this.id, ...this.position, ...asks, ...more }));
  }

  #lookForProxy() {
    const proxy = this.#allocate();
    if (proxy === this.socket.proxy) return this.socket.send(encodeClientMessage({ type: 'relocate', step: 'stay' }));
    this.next = new Socket(this, proxy);
    this.#join(this.next, { standby: true, resume: this.resume });
  }

  #endMove(unused: Socket | undefined) {
    unused?.end(false);
    this.next = undefined;
    if (this.paused) this.socket.send(encodeClientMessage({ type: 'move', ...this.position }));
    this.paused = false;
  }
}

/** The action crowd, each avatar on a connection of its own. */
export class Clients {
  readonly roles: Roles;
  readonly crowd;
  /** By index in the crowd. */
  readonly online: (Client | undefined)[];
  /** The indices in the order in which they join. A leaver is added again. */
  queue: number[];
  count = 0;
  relocations = 0;
  /** The processor time that it has taken to move the crowd and to encode its moves. */
  ownMs = 0;
  readonly #schedule: MoveSchedule;
  readonly #random = seededRandom(2);
  #visits = 0;
  #timeMs = 0;
  #owedLeaves = 0;

  constructor(roles: Roles, size: number) {
    const count = Math.ceil(size * (1 + SPARE));
    this.roles = roles;
    this.crowd = createCrowd({ model: 'power-law', count, seed: 1 });
    this.online = Array(count).fill(undefined);
    this.queue = [...this.online.keys()];
    this.#schedule = new MoveSchedule({ count, intervalMs: MOVE_INTERVAL_MS.action, seed: 1 });
  }

  join(count: number, proxyOf?: (index: number) => string) {
    for (let joined = 0; joined < count; joined++) {
      const index = this.queue[this.#visits];
      this.online[index] = new Client(this, index, `avatar-${this.#visits++}`, proxyOf?.(index));
    }
    this.count += count;
  }

  /** Sends the moves of the next `forMs`. */
  step(forMs: number) {
    const startMs = cpuMs();
    const due = this.#schedule.due(this.#timeMs, this.#timeMs + forMs).filter((index) => !!this.online[index]?.resume);
    // A proxy reads its own sockets in a row.
    const byProxy = new Map<string, [Socket, Uint8Array][]>(Array.from(this.roles.proxies.keys(), (id) => [id, []]));
    for (const index of due) {
      const { socket, paused } = this.online[index];
      this.crowd.advance(index, this.#schedule.intervalMs / 1000);
      const move = { type: 'move', x: this.crowd.x[index], y: this.crowd.y[index] };
      if (!paused) byProxy.get(socket.proxy).push([socket, encodeClientMessage(move)]);
    }
    this.#timeMs += forMs;
    this.ownMs += cpuMs() - startMs;
    for (const moves of byProxy.values()) for (const [socket, frame] of moves) socket.send(frame);
  }

  /** Some leave, and as many arrive. */
  turnOver(forMs: number) {
    for (this.#owedLeaves += (this.count * forMs) / STAY_MS; this.#owedLeaves >= 1; ) {
      const index = Math.floor(this.#random() * this.online.length);
      if (!this.online[index]) continue;
      this.online[index].leave();
      this.online[index] = undefined;
      this.queue.push(index);
      this.#owedLeaves--;
      this.count--;
      this.join(1);
    }
  }
}
