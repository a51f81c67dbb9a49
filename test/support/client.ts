import { once } from 'node:events';
import { startDevFleet } from '@kiwano/cli';
import { connect } from '@kiwano/client';
import { globalNeighbors } from '@kiwano/geometry';
import { BINARY_PROTOCOL, encodeClientMessage, ServerDecoder, toSteps } from '@kiwano/protocol';
import { expect, onTestFinished, vi } from 'vitest';
import WebSocket from 'ws';

export const CODECS = ['json', 'binary'];

export const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 10 });

/** A dev fleet for one test, with the URL of each proxy. */
export async function devFleet(settings = {}) {
  const fleet = await startDevFleet({ shards: 1, lingerMs: 0, tickHz: 20, logLevel: 'silent', ...settings });
  onTestFinished(fleet.stop);
  const proxies = Array.from({ length: settings.proxies ?? 2 }, (_, i) => `${fleet.url.replace('http', 'ws')}/ws/${i}`);
  /** A metric's series, those with `label` alone if it is given. */
  const series = async (name, label = '') =>
    (await fleet.metricsText())
      .split('\n')
      .filter((line) => line.startsWith(`${name}{`) && line.includes(label))
      .map((line) => Number(line.split(' ').at(-1)));
  const metric = async (name, label?) => (await series(name, label)).reduce((sum, value) => sum + value, 0);
  return { ...fleet, proxies, series, metric };
}

/** An avatar of the SDK that leaves when the test ends, with the events of its connection. */
export async function player(url, options) {
  const me = await connect(url, options);
  onTestFinished(() => me.leave());
  const events = [];
  for (const name of ['drop', 'close']) me.on(name, ({ code }) => events.push(`${name} ${code}`));
  me.on('reconnect', ({ resumed }) => events.push(resumed ? 'resumed' : 'joined anew'));
  return Object.assign(me, { events });
}

/** A bare client of either codec, which has no timers and never reconnects. It throws on a broken promise. */
export class Client {
  readonly view = new Map();
  /** Everything but updates. */
  readonly inbox = [];
  /** The ids that left the view. */
  readonly departed = [];
  readonly closed: Promise<number>;
  readonly socket: WebSocket;
  resets = 0;
  updates = 0;
  reason = '';
  id: string;
  welcome;
  position;
  onUpdate;
  readonly #decoder: ServerDecoder | undefined;
  #lastRef = 0;

  private constructor(url, codec, options) {
    this.#decoder = codec === 'binary' ? new ServerDecoder() : undefined;
    this.socket = new WebSocket(url, this.#decoder ? BINARY_PROTOCOL : [], options).on('error', () => {});
    this.socket.on('message', (data) => {
      for (const message of this.#decoder?.decode(data) ?? [JSON.parse(data)]) this.#receive(message);
    });
    this.closed = new Promise((resolve) =>
      this.socket.on('close', (code, reason) => {
        this.reason = String(reason);
        resolve(code);
      }),
    );
    onTestFinished(() => this.socket.terminate());
  }

  static async open(url, codec = 'json', options = {}) {
    const client = new Client(url, codec, options);
    await once(client.socket, 'open');
    return client;
  }

  static async join(url, codec, fields) {
    return (await Client.open(url, codec)).join(fields);
  }

  /** Sends a join that must end the connection, and gives the close code and reason. */
  static async turnedAway(url, codec, fields) {
    const client = await Client.open(url, codec);
    client.send({ type: 'join', x: 0, y: 0, ...fields });
    return `${await client.closed} ${client.reason}`;
  }

  /** Resolves with the first view. */
  async join({ x = 0, y = 0, ...fields }) {
    const { resets } = this;
    this.position = { x, y };
    this.welcome = await this.request({ type: 'join', x, y, ...fields });
    expect(this.welcome, this.welcome.message).toMatchObject({ type: 'welcome' });
    this.id = this.welcome.id;
    await until(() => expect(this.resets).toBeGreaterThan(resets));
    return this;
  }

  /** Takes this avatar up on a new socket. */
  resumeAt(url, codec, fields = {}) {
    return Client.join(url, codec, { id: this.id, resume: this.welcome.resume, ...this.position, ...fields });
  }

  send(message) {
    this.socket.send(this.#decoder ? encodeClientMessage(message) : JSON.stringify(message));
  }

  move(pose) {
    this.position = pose;
    this.send({ type: 'move', ...pose });
  }

  request(message) {
    const ref = ++this.#lastRef;
    this.send({ ...message, ref });
    return until(() => this.inbox.find((reply) => reply.ref === ref) ?? expect.fail(`no answer to ${message.type}`));
  }

  all(type) {
    return this.inbox.filter((message) => message.type === type);
  }

  sees(id, entry = {}) {
    // With the id, since even undefined matches an empty object.
    return until(() => expect(this.view.get(id)).toMatchObject({ id, ...entry }));
  }

  #receive(message) {
    if (message.type !== 'update') return void this.inbox.push(message);
    const { reset, leave = [], enter = [], move = [], state = [] } = message;
    const before = reset ? [...this.view.keys()] : [];
    this.updates++;
    this.onUpdate?.(message);
    if (reset) this.resets++;
    if (reset) this.view.clear();
    for (const id of leave) if (!this.view.delete(id)) throw new Error(`${id} left a view that it was not in`);
    for (const entry of enter) {
      if (this.view.has(entry.id)) throw new Error(`${entry.id} entered a view that it was in`);
      this.view.set(entry.id, entry);
    }
    for (const entry of [...move, ...state]) Object.assign(this.view.get(entry.id), entry);
    this.departed.push(...before.filter((id) => !this.view.has(id)), ...leave);
  }
}

/** A long, uneven band of clients, through all the proxies and in both codecs. */
export function band(proxies, count, extra = (_id) => ({})) {
  return Promise.all(
    Array.from({ length: count }, (_, i) =>
      Client.join(proxies[i % proxies.length], CODECS[(i >> 1) % 2], {
        id: `c${i}`,
        x: 3 * i + ((i * i) % 3),
        y: (7 * i * i + i) % 11,
        ...extra(`c${i}`),
      }),
    ),
  );
}

/** Waits until each view is what one triangulation of them all gives, positions included. */
export function exact(clients) {
  const line = ({ id, x, y }) => `${id} ${toSteps(x)} ${toSteps(y)}`;
  const places = clients.map(({ id, position }) => ({ id, ...position }));
  const steps = places.map(({ id, x, y }) => ({ id, x: toSteps(x), y: toSteps(y) }));
  const expected = globalNeighbors(steps, 3).map((set) => set.map((other) => line(places[other])).sort());
  return until(() => expect(clients.map(({ view }) => [...view.values()].map(line).sort())).toEqual(expected));
}
