import { fromSteps, type Point, type ServerMessage } from '@kiwano/protocol';
import { GatewaySocket, type PlayerSocket } from './connections.ts';
import type { Fleet } from './fleet.ts';
import type { Identity } from './identity.ts';
import type { Letter } from './letter.ts';

/** One try of an identity to join, and its life if it is let in. It checks what it is told against the protocol's promises. */
export class Login {
  readonly identity: Identity;
  readonly socket: PlayerSocket | GatewaySocket;
  readonly featured: boolean;
  readonly heard = new Set<Letter>();
  /** Who is online in each group that it has asked about, once it has been told. */
  readonly presence = new Map<string, Set<string> | undefined>();
  /** The arbiter of each of its duties. */
  readonly duties = new Map<string, string>();
  /** How often it was told that somebody went offline. */
  farewells = 0;
  resume: string | undefined;
  #status: 'joining' | 'joined' | 'over' = 'joining';
  #removedWith: number | undefined;
  readonly #fleet: Fleet;
  readonly #address: { avatar?: number };
  readonly #lastHeard = new Map<string, number>();

  constructor(fleet: Fleet, identity: Identity, socket: Login['socket'], at: Point, { featured, resume }) {
    this.#fleet = fleet;
    this.identity = identity;
    this.socket = socket;
    this.featured = featured;
    this.#address = socket.carry(this);
    identity.mayBeAt(at);
    identity.everFeatured ||= featured;
    identity.lastTry = this;

    const { id, groups, heading, state, capacity } = identity;
    const proof = this.onGateway ? { id, groups } : { token: JSON.stringify({ id, groups, grants: ['featured'] }) };
    const join = { type: 'join', ...proof, ...fleet.publicPosition(at), heading, state, featured, resume, capacity };
    this.request(join, (answer) => {
      if (answer.type !== 'welcome' && answer.type !== 'joined') return this.#giveUp();
      this.#status = 'joined';
      this.resume = answer.resume;
      identity.welcome(this, at, answer.resumed);
    });
  }

  get name() {
    return this.identity.id;
  }

  get proxy() {
    return this.socket.proxy;
  }

  get onGateway() {
    return this.socket instanceof GatewaySocket;
  }

  get joining() {
    return this.#status === 'joining' && this.socket.connected;
  }

  get online() {
    return this.#status === 'joined' && this.socket.connected;
  }

  /** Present if the server has ended it. */
  get closeCode() {
    return this.#status === 'joined' ? this.socket.closeCode : this.#removedWith;
  }

  request(message, onAnswer?) {
    this.socket.request({ ...message, ...this.#address }, onAnswer);
  }

  tell(message) {
    this.socket.send({ ...message, ...this.#address });
  }

  move(x: number, y: number, heading: number) {
    this.identity.goTo(x, y);
    this.identity.heading = heading;
    this.tell({ type: 'move', ...this.#fleet.publicPosition({ x, y }), heading });
  }

  changeState() {
    this.tell({ type: 'state', state: ++this.identity.state });
  }

  send(letter: Letter) {
    const { to, group, place } = letter.address;
    const circle = place && { ...this.#fleet.publicPosition(place), radius: fromSteps(place.radius) };
    this.identity.letters.set(letter.number, letter);
    this.request(
      { type: 'send', data: letter.number, to: to?.id, group, place: circle },
      ({ type }) => type === 'ack' && letter.acknowledge(),
    );
  }

  watchPresence(group: string) {
    if (!this.presence.has(group)) this.presence.set(group, undefined);
    this.tell({ type: 'presence', group });
  }

  leave() {
    this.#status = 'over';
    if (this.onGateway) this.tell({ type: 'leave' });
    else this.socket.hangUp(true);
  }

  presenceFault(online: Identity[]) {
    for (const [group, told] of this.presence) {
      const members = online.filter(({ id, groups }) => id !== this.name && groups.includes(group));
      if (told?.size !== members.length || members.some(({ id }) => !told.has(id)))
        return `${this.name} has [${[...(told ?? [])].sort()}] in ${group}, not [${members.map(({ id }) => id).sort()}]`;
    }
    return undefined;
  }

  notice(message: ServerMessage) {
    if (message.type === 'message') this.#hear(message);
    else if (message.type === 'presence') this.#learn(message);
    else if (message.type === 'teleport') this.#obey(this.#fleet.inSteps(message));
    else if (message.type === 'removed') [this.#status, this.#removedWith] = ['over', message.code];
    else if (message.type === 'arbiter.duty') this.duties.set(message.duty, message.arbiter);
    else if (message.type === 'arbiter.end') this.duties.delete(message.duty);
    else if (message.type === 'arbiter.duties') {
      this.duties.clear();
      for (const { duty, arbiter } of message.duties) this.duties.set(duty, arbiter);
    } else this.socket.check(this.#status === 'over', () => `got ${JSON.stringify(message)}`);
  }

  #giveUp() {
    this.#status = 'over';
    if (!this.onGateway) this.socket.hangUp(true);
  }

  #obey({ x, y }: Point) {
    if (this.identity.login !== this || this.#status !== 'joined') return;
    this.identity.owedTeleport = undefined;
    this.identity.goTo(x, y);
    // Not from inside the proxy's own write.
    this.#fleet.time.after(
      0,
      () => this.online && this.tell({ type: 'move', ...this.#fleet.publicPosition(this.identity) }),
    );
  }

  #hear({ from, data, group }: Extract<ServerMessage, { type: 'message' }>) {
    const letter = this.#fleet.identities.get(from).letters.get(data);
    this.socket.check(data > (this.#lastHeard.get(from) ?? 0), () => `heard ${letter} twice or out of order`);
    this.socket.check(letter.mayReach(this.identity) && group === letter.address.group, () => `overheard ${letter}`);
    this.#lastHeard.set(from, data);
    this.heard.add(letter);
  }

  #learn({ group, reset, online = [], offline = [] }: Extract<ServerMessage, { type: 'presence' }>) {
    const { socket } = this;
    if (reset) this.presence.set(group, new Set());
    const members = this.presence.get(group);
    socket.check(members !== undefined, () => `got news of ${group} before its members`);
    this.farewells += offline.length;
    for (const id of offline) socket.check(members.delete(id), () => `saw ${id} go offline, who was not online`);
    for (const id of online) {
      socket.check(!members.has(id) && id !== this.name, () => `saw ${id} come online twice`);
      members.add(id);
    }
  }
}
