import assert from 'node:assert/strict';
import { encodeJson, fromSteps, ServerDecoder, type ServerMessage, toSteps, type Update } from '@kiwano/protocol';
import type { Outlet, Session } from '@kiwano/relay';
import type { ProxyProcess } from './processes.ts';

/** What is true of an id over all its logins, to hold others' views against. */
export class Identity {
  readonly id: string;
  readonly places = new Set<string>();
  x = 0;
  y = 0;
  heading = 0;
  state = 0;
  lastMessage = 0;

  readonly #shown: (steps: number) => number;

  constructor(id: string, shown: (steps: number) => number) {
    this.id = id;
    this.#shown = shown;
  }

  goTo(x: number, y: number) {
    Object.assign(this, { x, y });
    this.places.add(`${this.#shown(x)} ${this.#shown(y)}`);
  }

  get pose() {
    return { x: fromSteps(this.x), y: fromSteps(this.y), heading: this.heading };
  }
}

/** One login. It checks each message from its proxy against the protocol's promises as it comes. */
export class Player implements Outlet {
  readonly identity: Identity;
  readonly proxy: ProxyProcess;
  readonly view = new Map<string, { x: number; y: number; heading?: number; state: number; hop?: number }>();
  /** Enters and leaves. */
  changes = 0;
  resets = 0;
  online = true;
  closeCode: number | undefined;
  queuedBytes = 0;
  unixMs = 0;
  /** The requests that have had no answer, with the receiver of each. */
  readonly unanswered = new Map<number, Player | undefined>();
  /** The messages that the server took. */
  readonly acknowledged: { number: number; to: Player }[] = [];
  readonly heard = new Set<string>();
  readonly #everyone: Map<string, Identity>;
  readonly #session: Session;
  readonly #decoder = new ServerDecoder();
  readonly #lastHeard = new Map<string, number>();
  #time = 0;

  /** `earlier` is the login that this one resumes or replaces. */
  constructor(
    identity: Identity,
    proxy: ProxyProcess,
    connection: number,
    everyone: Map<string, Identity>,
    earlier?: Player,
  ) {
    this.identity = identity;
    this.proxy = proxy;
    this.#everyone = everyone;
    const { id, pose, state } = identity;
    const takeover = earlier && { supersedes: true, replaces: earlier.proxy === proxy ? earlier.#session : undefined };
    this.#session = proxy.relay.admit({ id, connection, pose, state: encodeJson(state), outlet: this, ...takeover });
  }

  /** Its proxy learns from the registry that a later login has the id. */
  loseClaim() {
    this.proxy.step(() => this.#session.leaving || this.proxy.relay.replace(this.#session));
  }

  move(x: number, y: number, heading: number) {
    this.identity.goTo(x, y);
    this.identity.heading = heading;
    this.proxy.relay.move(this.#session, this.identity.pose);
  }

  changeState() {
    this.proxy.relay.setState(this.#session, encodeJson(++this.identity.state));
  }

  send(to?: Player) {
    const number = ++this.identity.lastMessage;
    if (this.proxy.relay.send(this.#session, encodeJson(number), to?.identity.id, number))
      this.unanswered.set(number, to);
  }

  askNeighbors() {
    const number = ++this.identity.lastMessage;
    if (this.proxy.relay.askNeighbors(this.#session, number)) this.unanswered.set(number, undefined);
  }

  leave() {
    this.online = false;
    this.proxy.relay.leave(this.#session);
  }

  vanish() {
    this.online = false;
    this.proxy.relay.detach(this.#session);
  }

  close(code: number) {
    this.online = false;
    this.closeCode = code;
  }

  write(records: Uint8Array) {
    for (const message of this.#decoder.decode(records)) this.#receive(message);
  }

  #receive(message: ServerMessage) {
    if (message.type === 'update') this.#update(message);
    else if (message.type === 'message') {
      const { from, data } = message;
      this.#check(
        data > (this.#lastHeard.get(from) ?? 0),
        () => `heard ${from}'s message ${data} twice or out of order`,
      );
      this.#lastHeard.set(from, data);
      this.heard.add(`${from} ${data}`);
    } else {
      const to = this.unanswered.get(message.ref);
      this.#check(this.unanswered.delete(message.ref), () => `got a second answer to request ${message.ref}`);
      if (message.type === 'ack' && to) this.acknowledged.push({ number: message.ref, to });
    }
  }

  #update({ time, reset, leave = [], enter = [], move = [], state = [], hop = [] }: Update) {
    this.#check(time >= this.#time, () => 'saw time run backwards');
    this.#time = time;
    if (reset) this.view.clear();
    if (reset) this.resets++;
    this.changes += leave.length + enter.length;
    for (const id of leave) this.#check(this.view.delete(id), () => `saw ${id} leave, who was not in view`);
    for (const entry of enter) {
      this.#check(!this.view.has(entry.id) && entry.id !== this.identity.id, () => `saw ${entry.id} enter twice`);
      this.view.set(entry.id, entry);
    }
    for (const entry of [...move, ...state, ...hop]) {
      this.#check(this.view.has(entry.id), () => `saw ${entry.id} change, who was not in view`);
      Object.assign(this.view.get(entry.id), entry);
    }
    for (const { id, x, y } of [...enter, ...move]) {
      this.#check(
        this.#everyone.get(id).places.has(`${toSteps(x)} ${toSteps(y)}`),
        () => `saw ${id} at ${x}, ${y}, where it never was`,
      );
    }
  }

  #check(holds: boolean, fault: () => string) {
    if (!holds) assert.fail(`${this.identity.id} ${fault()}`);
  }
}
