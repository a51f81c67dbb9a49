import { encodeJson, fromSteps, type ServerMessage } from '@kiwano/protocol';
import type { Onlooker, Session } from '@kiwano/relay';
import type { Identity } from './identity.ts';
import type { Letter } from './letter.ts';
import type { ProxyProcess } from './processes.ts';
import { Viewer } from './viewer.ts';

/** One login. It checks each message from its proxy against the protocol's promises as it comes. */
export class Player extends Viewer {
  readonly identity: Identity;
  /** The requests that have had no answer. */
  readonly unanswered = new Map<number, Letter | undefined>();
  readonly heard = new Set<Letter>();
  /** Who is online in each group that it has asked about, once it has been told. */
  readonly presence = new Map<string, Set<string> | undefined>();
  /** How often it was told that somebody went offline. */
  farewells = 0;
  protected readonly onlooker: Onlooker;
  readonly #session: Session;
  readonly #lastHeard = new Map<string, number>();

  /** `earlier` is the login that this one resumes or replaces. */
  constructor(
    identity: Identity,
    proxy: ProxyProcess,
    connection: number,
    everyone: Map<string, Identity>,
    earlier?: Player,
  ) {
    super(identity.id, proxy, everyone);
    this.identity = identity;
    const { id, pose, state, featured, groups } = identity;
    const takeover = earlier && { supersedes: true, replaces: earlier.proxy === proxy ? earlier.#session : undefined };
    const admission = { id, connection, pose, state: encodeJson(state), featured, groups, outlet: this };
    this.#session = proxy.relay.admit({ ...admission, ...takeover });
    this.onlooker = { eye: this.#session, show: (record) => proxy.relay.reply(this.#session, record) };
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

  send(letter: Letter) {
    const { relay } = this.proxy;
    const { number, address } = letter;
    const { to, group, place } = address;
    const data = encodeJson(number);
    const circle = place && { x: fromSteps(place.x), y: fromSteps(place.y), radius: fromSteps(place.radius) };
    const taken = circle
      ? relay.post.sendToPlace(this.#session, data, circle, number)
      : group
        ? relay.post.sendToGroup(this.#session, data, group, number)
        : relay.send(this.#session, data, to?.name, number);
    if (!taken) return;
    this.unanswered.set(number, letter);
    this.identity.letters.set(number, letter);
  }

  askNeighbors() {
    const number = ++this.identity.lastMessage;
    if (this.proxy.relay.askNeighbors(this.#session, number)) this.unanswered.set(number, undefined);
  }

  watchPresence(group: string) {
    if (!this.presence.has(group)) this.presence.set(group, undefined);
    this.proxy.relay.watchPresence(this.#session, group);
  }

  leave() {
    this.close();
    this.proxy.relay.leave(this.#session);
  }

  vanish() {
    this.close();
    this.proxy.relay.detach(this.#session);
  }

  presenceFault(online: Identity[]) {
    for (const [group, told] of this.presence) {
      const members = online.filter(({ id, groups }) => id !== this.name && groups.includes(group));
      if (told?.size !== members.length || members.some(({ id }) => !told.has(id)))
        return `${this.name} has [${[...(told ?? [])].sort()}] in ${group}, not [${members.map(({ id }) => id).sort()}]`;
    }
    return undefined;
  }

  protected receive(message: ServerMessage) {
    if (message.type === 'message') this.#hear(message);
    else if (message.type === 'presence') this.#learn(message);
    else {
      const letter = this.unanswered.get(message.ref);
      this.check(this.unanswered.delete(message.ref), () => `got a second answer to request ${message.ref}`);
      if (message.type === 'ack') letter?.acknowledge();
    }
  }

  #hear({ from, data, group }: Extract<ServerMessage, { type: 'message' }>) {
    const letter = this.everyone.get(from).letters.get(data);
    this.check(data > (this.#lastHeard.get(from) ?? 0), () => `heard ${letter} twice or out of order`);
    this.check(letter.mayReach(this.identity) && group === letter.address.group, () => `overheard ${letter}`);
    this.#lastHeard.set(from, data);
    this.heard.add(letter);
  }

  #learn({ group, reset, online = [], offline = [] }: Extract<ServerMessage, { type: 'presence' }>) {
    if (reset) this.presence.set(group, new Set());
    const members = this.presence.get(group);
    this.check(members !== undefined, () => `got news of ${group} before its members`);
    this.farewells += offline.length;
    for (const id of offline) this.check(members.delete(id), () => `saw ${id} go offline, who was not online`);
    for (const id of online) {
      this.check(!members.has(id) && id !== this.name, () => `saw ${id} come online twice`);
      members.add(id);
    }
  }
}
