import { isDeepStrictEqual } from 'node:util';
import { CloseCode, DEFAULT_SPACE, type Fields, fromSteps, type Point, type ServerMessage } from '@kiwano/protocol';
import { GatewaySocket, type PlayerSocket } from './connections.ts';
import type { Fleet } from './fleet.ts';
import { CONTRABAND } from './game-rules.ts';
import type { Identity } from './identity.ts';
import type { Letter } from './letter.ts';
import { type Deed, leakOf, type Receiver } from './secrecy.ts';
import { Visit } from './visit.ts';

interface Terms {
  featured: boolean;
  /** The login whose resume it shows. */
  resumes?: Login;
  space?: string;
  /** Only a gateway can give these. */
  fields?: Fields;
  /** What its join has that the rules refuse. A resume is let in without it. */
  cheat?: { z?: number; state?: number };
}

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
  /** How often it was told that a lasting member of a group went offline. */
  farewells = 0;
  resume: string | undefined;
  /** Present from the welcome on. */
  visit: Visit | undefined;
  /** The id that the events have for the visit that it began. A resume whose visit has lost its join goes on in a new one. */
  eventVisit: string | undefined;
  /** Where a request that it makes now may take effect. During a travel, this grows with each space that it is told. */
  spaces: Set<string>;
  traveling = false;
  /** The travels and teleports that may each bring a reset. */
  travels = 0;
  /** What `self` has told it. */
  readonly self: Pick<Fields, 'trusted' | 'private'> = {};
  /** The spaces that it was told since its last reset, or on a gateway the last one. The last is where it is. */
  #told: string[] = [];
  readonly #everTold: string[] = [];
  #status: 'joining' | 'joined' | 'over' = 'joining';
  #removedWith: number | undefined;
  #resumedAlone = false;
  readonly #cheated: boolean;
  /** When its join was sent, and the fields that it starts with if it is fresh. */
  readonly #asked: { atMs: number; fields: Fields };
  #lastInput = 0;
  readonly #fleet: Fleet;
  readonly #greeting: object;
  readonly #address: { avatar?: number };
  readonly #lastHeard = new Map<string, number>();

  constructor(fleet: Fleet, identity: Identity, socket: Login['socket'], at: Point, terms: Terms) {
    const { featured, resumes, space, fields, cheat } = terms;
    this.#cheated = cheat !== undefined;
    this.#fleet = fleet;
    this.identity = identity;
    this.socket = socket;
    this.featured = featured;
    this.#address = socket.carry(this);
    this.spaces = new Set([space ?? DEFAULT_SPACE, ...(resumes ? identity.lastStates.keys() : [])]);
    const deed: Deed = { atMs: fleet.time.nowMs };
    identity.mayBeAt(at, deed);
    identity.mayBeIn(this.spaces);
    identity.showState(deed);
    // With its state refused, it has none if no shard knows the last one.
    if (cheat?.state) identity.states.set(null, [{ atMs: deed.atMs }]);
    identity.everFeatured ||= featured;
    identity.tries.push(this);

    const { id, groups, heading, state, capacity } = identity;
    this.#asked = { atMs: deed.atMs, fields: { groups, ...fields } };
    const pass = { id, groups, grants: ['featured'], spaces: ['hall', 'room*'] };
    const proof = this.onGateway ? { id, groups, fields } : { token: JSON.stringify(pass) };
    const wishes = { heading, state, featured, capacity, space, resume: resumes?.resume, ...cheat };
    this.#greeting = { type: 'join', ...proof, ...fleet.publicPosition(at), ...wishes, relocatable: true };
    this.request(this.#greeting, (answer) => {
      if (answer.type !== 'welcome' && answer.type !== 'joined') return this.#giveUp();
      socket.check(answer.resumed || answer.space === (space ?? DEFAULT_SPACE), () => `landed in ${answer.space}`);
      // On a gateway, a fresh join keeps the secret that it shows, so that also resumes one whose answer was lost.
      const unanswered = identity.tries.filter((other) => other !== this && other.onGateway && !other.visit);
      const earlier = [resumes, ...unanswered].some((login) => login?.spaces.has(answer.space));
      const known = earlier || identity.sentTo.includes(answer.space);
      socket.check(!answer.resumed || known || fleet.registryFailed, () => `resumed in ${answer.space}`);
      socket.check(answer.resumed || !cheat, () => 'was let in, though the rules refused its join');
      this.#status = 'joined';
      this.#resumedAlone = answer.resumed && !this.proxy.registry.connected && identity.login.proxy !== this.proxy;
      if (!answer.resumed) this.eventVisit = this.player?.note.visit;
      this.resume = answer.resume;
      this.visit = answer.resumed ? resumes.visit : new Visit(id, this.#asked.fields);
      const freshMs = fleet.redis.freshClaimMs.get(id);
      for (const other of answer.resumed ? unanswered : [])
        if (resumes.#asked.atMs < other.#asked.atMs && other.#asked.atMs <= freshMs)
          this.visit.mayHaveBegunWith(other.#asked.fields);
      if (!answer.resumed) for (const patch of identity.patches) if (patch.endMs >= deed.atMs) this.visit.mayGet(patch);
      this.#arriveIn(answer.space);
      Object.assign(deed, { visit: this.visit, spaces: this.spaces });
      identity.welcome(this, at, answer.space, answer.resumed);
      // The position of its join was meant for another space.
      if ((space && answer.space !== space) || cheat) this.#confirmPosition();
      if (cheat?.state) this.#changeStateSoon();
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

  /** A proxy that is cut off from Redis has resumed it, not knowing of a login elsewhere, and that login has won. */
  get yielded() {
    return this.#resumedAlone && this.closeCode === CloseCode.replaced;
  }

  get player() {
    return this.proxy.core.players.find(this.name);
  }

  /** As its proxy has them, which `fault` holds against what was acknowledged. */
  get fields(): Fields {
    const { player } = this;
    return { ...player?.fields, groups: player?.groups };
  }

  /** A connection that has been replaced, and does not know it yet, has the fields as they were. */
  get receiver(): Receiver {
    return { spaces: new Set(this.#told), visit: this.identity.login === this ? this.visit : undefined };
  }

  /** Something that it does now. */
  deed(): Deed {
    const { sentTo } = this.identity;
    if (this.traveling) for (const space of sentTo) this.spaces.add(space);
    const spaces = this.traveling || sentTo.length === 0 ? this.spaces : new Set([...this.spaces, ...sentTo]);
    return { atMs: this.#fleet.time.nowMs, spaces, visit: this.visit };
  }

  /** Its position and its state are old, and must not count. */
  standbyGreeting() {
    return this.identity.lastTry === this ? { ...this.#greeting, resume: this.resume } : undefined;
  }

  relocated({ resumed, resume }) {
    this.socket.check(resumed && resume === this.resume, () => 'did not keep its avatar in a relocation');
    for (const group of this.presence.keys()) this.watchPresence(group);
  }

  /** Its view starts again. Returns the space that the view must be of. */
  startView() {
    this.#told = this.#told.slice(-1);
    return this.#told[0];
  }

  request(message, onAnswer?) {
    this.socket.request({ ...message, ...this.#address }, onAnswer);
  }

  tell(message) {
    this.socket.send({ ...message, ...this.#address });
  }

  move(x: number, y: number, heading: number) {
    this.tell({ type: 'move', ...this.#goTo({ x, y }, heading) });
  }

  /** Has the rules move it. */
  steer(x: number, y: number, heading: number) {
    this.tell({ type: 'input', seq: ++this.#lastInput, data: this.#goTo({ x, y }, heading) });
  }

  changeState() {
    const { identity } = this;
    const deed = this.deed();
    identity.state++;
    identity.mayBeIn(deed.spaces);
    identity.showState(deed);
    this.tell({ type: 'state', state: identity.state });
  }

  /** Until the answer it does not move, but its other requests go on. */
  travel(space: string, { x, y }: Point) {
    const { identity } = this;
    this.traveling = true;
    this.spaces = new Set([...this.spaces, space]);
    identity.mayBeAt({ x, y }, { ...this.deed(), spaces: new Set([space]) });
    identity.mayBeIn([space]);
    this.request({ type: 'travel', space, ...this.#fleet.publicPosition({ x, y }) }, ({ type }) => {
      this.traveling = false;
      if (type === 'ack') this.#obey({ x, y }, space);
      else this.spaces = new Set(this.#told.slice(-1));
    });
  }

  /** Only a reset tells from when on the answer is of the new space. A gateway gets none, and a newcomer may await its first. */
  askNeighbors() {
    const asked = this.deed().spaces;
    const first = this.#everTold.length;
    this.request({ type: 'neighbors' }, ({ neighbors = [] }) => {
      const { spaces, visit } = this.receiver;
      const since = this.onGateway || this.socket.resets === 0 ? [...asked, ...this.#everTold.slice(first)] : spaces;
      this.socket.checkSightings(neighbors, { spaces: new Set(since), visit });
    });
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

  /** What is wrong at rest with its fields, or with what it knows of them, of its space and of its groups. */
  fault(online: Login[]) {
    const { name, fields, self } = this;
    if (this.#told.length > 1) return `${name} has had no reset in ${this.#told.at(-1)}`;
    if (
      !isDeepStrictEqual([self.trusted ?? null, self.private ?? null], [fields.trusted ?? null, fields.private ?? null])
    )
      return `${name} was told ${JSON.stringify(self)} of ${JSON.stringify(fields)}`;
    // `Game` checks the fields that the rules set.
    const patched = this.#fleet.rules ? { ...fields, trusted: undefined, private: undefined } : fields;
    return this.visit.fault(patched) ?? this.#presenceFault(online);
  }

  #presenceFault(online: Login[]) {
    for (const [group, told] of this.presence) {
      // One who is taken out of a group stops watching it.
      if (!this.identity.alwaysIn(group)) continue;
      const members = online
        .filter((other) => other !== this && other.fields.groups.includes(group))
        .map(({ identity }) => identity);
      if (told?.size !== members.length || members.some(({ id }) => !told.has(id)))
        return `${this.name} has [${[...(told ?? [])].sort()}] in ${group}, not [${members.map(({ id }) => id).sort()}]`;
    }
    return undefined;
  }

  notice(message: ServerMessage) {
    if (message.type === 'message') this.#hear(message);
    else if (message.type === 'presence') this.#learn(message);
    else if (message.type === 'teleport') this.#obey(this.#fleet.inSteps(message), message.space);
    else if (message.type === 'self') Object.assign(this.self, message);
    else if (message.type === 'removed') [this.#status, this.#removedWith] = ['over', message.code];
    else if (message.type === 'arbiter.duty') this.duties.set(message.duty, message.arbiter);
    else if (message.type === 'arbiter.end') this.duties.delete(message.duty);
    else if (message.type === 'arbiter.duties') {
      this.duties.clear();
      for (const { duty, arbiter } of message.duties) this.duties.set(duty, arbiter);
    } else
      this.socket.check(
        this.#status === 'over' || (this.#cheated && message.code === 'refused') || this.#lostGroup(message),
        () => `got ${JSON.stringify(message)}`,
      );
  }

  /** A request to watch a group can wait behind inputs, while the server takes the avatar out of that group. */
  #lostGroup({ code, message }) {
    const lost = [...this.presence.keys()].filter((group) => !this.identity.alwaysIn(group));
    return code === 'forbidden' && lost.some((group) => message.endsWith(`the group "${group}"`));
  }

  #goTo(to: Point, heading: number) {
    this.identity.goTo(to);
    this.identity.mayBeAt(to, this.deed());
    this.identity.heading = heading;
    return { ...this.#fleet.publicPosition(to), heading };
  }

  /** Late enough for others to see a refused state, if it got through. */
  #changeStateSoon() {
    const { identity } = this;
    this.#fleet.time.after(500, () => {
      if (!this.online || identity.login !== this) return;
      if (identity.lastTry.joining) this.#changeStateSoon();
      else this.changeState();
    });
  }

  #giveUp() {
    this.#status = 'over';
    if (!this.onGateway) this.socket.hangUp(true);
  }

  #arriveIn(space: string) {
    this.#told = this.onGateway || this.socket.resets === 0 ? [space] : [...this.#told, space];
    this.#everTold.push(space);
    if (this.traveling) this.spaces.add(space);
    else this.spaces = new Set([space]);
    if (this.socket instanceof GatewaySocket) this.socket.spaces.add(space);
  }

  #obey(at: Point, space: string | undefined) {
    const { identity } = this;
    if (space !== undefined) {
      this.travels++;
      this.#arriveIn(space);
    }
    if (identity.login !== this || this.#status !== 'joined') return;
    identity.owedTeleport = undefined;
    identity.goTo(at, space);
    this.#confirmPosition();
  }

  /** Not from inside the proxy's own write. */
  #confirmPosition() {
    const { identity } = this;
    this.#fleet.time.after(0, () => {
      if (!this.online) return;
      identity.mayBeAt(identity, { ...this.deed(), visit: identity.login === this ? this.visit : undefined });
      this.tell({ type: 'move', ...this.#fleet.publicPosition(identity), heading: identity.heading });
    });
  }

  #hear({ from, data, group }: Extract<ServerMessage, { type: 'message' }>) {
    if (data === CONTRABAND.data) return this.#fleet.fail(`${this.name} heard a message that the rules refused`);
    const letter = this.#fleet.identities.get(from).letters.get(data);
    this.socket.check(data > (this.#lastHeard.get(from) ?? 0), () => `heard ${letter} twice or out of order`);
    this.socket.check(letter.mayReach(this.identity) && group === letter.address.group, () => `overheard ${letter}`);
    const leak = leakOf(from, [letter.deed], this.receiver);
    this.socket.check(!leak, () => `heard ${letter} ${leak}`);
    this.#lastHeard.set(from, data);
    this.heard.add(letter);
  }

  #learn({ group, reset, online = [], offline = [] }: Extract<ServerMessage, { type: 'presence' }>) {
    const { socket } = this;
    const dropped = reset ? [...(this.presence.get(group) ?? [])].filter((id) => !online.includes(id)) : [];
    if (reset) this.presence.set(group, new Set());
    const members = this.presence.get(group);
    socket.check(members !== undefined, () => `got news of ${group} before its members`);
    this.farewells += [...offline, ...dropped].filter((id) => this.#fleet.identities.get(id).alwaysIn(group)).length;
    for (const id of offline) socket.check(members.delete(id), () => `saw ${id} go offline, who was not online`);
    for (const id of online) {
      socket.check(!members.has(id) && id !== this.name, () => `saw ${id} come online twice`);
      members.add(id);
    }
  }
}
