import type { ArbiterMessage, Refusal } from '@kiwano/protocol';
import { forbidden, type Players, type ProxyContext, type Requester, type Sessions } from '@kiwano/proxy-core';
import { ExpiringMap } from '@kiwano/registry/pure';
import type { Clock, Settings } from '@kiwano/runtime/pure';
import type { ArbiterToProxy, DutyMail, DutyNews, Lookup } from '../messages.pb.ts';
import { dealOut } from '../selection/areas.ts';
import { DutyRequests } from './duty-requests.ts';
import { type Held, isTold, type Member, Members, NEWS_MS, type Person } from './members.ts';
import { emptyToArbiter, type ReplicaParts, Replicas } from './replicas.ts';

export const OFFER_MS = 500;
const QUERY_MS = 2000;
const QUERY_BATCH = 200;

/** On top of the grace period, a lease bears a missed query and the loss of a replica. */
const LEASE_MS = 6000;

/** A query follows a resume at once. */
const NOT_KNOWN_YET: Refusal = { code: 'unavailable', message: 'your duties are being looked up', retryAfterMs: 250 };

const usedBy = ({ person, duties }: Member): number =>
  [...duties.values()].filter(({ arbiter }) => arbiter === person.id).length;

/** A proxy's part in the arbiters: it offers its candidates to the replicas, and passes on requests, news and mail. */
export class ArbiterClient {
  readonly replicas: Replicas;
  readonly #settings: Settings;
  readonly #members: Members;
  readonly #requests: DutyRequests;
  /** A duty that is heard of soon after a change of filters may have been given without regard to it. */
  readonly #justChanged: ExpiringMap<true>;
  readonly #find: (id: string) => Person | undefined;
  readonly #queries = new Map<number, { ids: string[]; atMs: number }>();
  readonly #clock: Clock;
  readonly #proxy: string;
  readonly #sessions: Sessions;
  readonly #players: Players;
  #lastMail = 0;
  #lastTicket = 0;
  #queriedAtMs = 0;
  /** Whether the last offers had anybody. */
  #offering = false;
  /** Whether it has ever had an avatar with a filter, or outside `default`. */
  #divided = false;

  constructor(
    parts: ReplicaParts & Pick<ProxyContext, 'id' | 'meter' | 'sessions' | 'players'>,
    find: (id: string) => Person | undefined,
  ) {
    const { settings, clock, meter } = parts;
    this.#proxy = parts.id;
    this.#sessions = parts.sessions;
    this.#players = parts.players;
    this.#settings = settings;
    this.#clock = clock;
    this.#find = find;
    this.#justChanged = new ExpiringMap(clock);
    this.#members = new Members(clock, find, {
      told: ({ id }) => {
        if (this.#justChanged.get(id)) this.#review(id);
      },
      // If this is lost, the next query brings the duty up again, or the member's lease runs out.
      strayed: ({ id, at }, { duty, arbiter }) => {
        const ending = { duty, by: id, declined: arbiter === id, traveled: true };
        this.replicas.outbox(this.replicas.at(at)).endings.push(ending);
      },
    });
    clock.every(OFFER_MS, () => this.#tend());
    this.replicas = new Replicas(parts, {
      up: (id) => {
        if (this.#divided) this.replicas.outbox(id).divided = true;
        const arrived = this.#involved().map(({ person }) => person.id);
        if (arrived.length > 0) this.replicas.outbox(id).arrived = arrived;
        this.#offer();
        // Some may have resumed while there was no replica to ask.
        this.#queriedAtMs = -Infinity;
      },
      message: (from, message) => this.#hear(from, message),
      down: (id) => {
        this.#offer();
        this.#requests.tend(id);
      },
    });
    this.#requests = new DutyRequests(clock, this.replicas);
    const sum = (read: (member: Member) => number) => (): number =>
      [...this.#members.byId.values()].reduce((total, member) => total + read(member), 0);
    const [capacity, roaming] = [sum(({ person }) => person.capacity), sum(({ person }) => Number(person.roaming))];
    meter.gauge('kiwano_proxy_duties', 'Duties that its avatars and servers judge', sum(usedBy));
    meter.gauge('kiwano_proxy_duty_capacity', 'Duties that they would take', capacity);
    meter.gauge('kiwano_proxy_roaming_servers', 'Roaming servers', roaming);
  }

  /** `earlier` says what became of the connection that had the id, if one did. */
  arrive(person: Person, earlier: 'resumed' | 'replaced' | undefined): void {
    if (earlier === 'replaced') this.leave(person, true);
    const resumed = earlier === 'resumed';
    if (person.capacity > 0 || person.roaming || resumed) this.#members.add(person, resumed);
    if (!resumed) return;
    this.expect(person.id);
    // Its last proxy may have died between a change of its filters and the review.
    this.#review(person.id);
  }

  /** Has the replicas send this proxy what concerns an avatar. */
  expect(id: string): void {
    for (const replica of this.replicas.sites.keys()) this.replicas.outbox(replica).arrived.push(id);
  }

  /** From now on, replicas must look up spaces and filters before they give a duty. */
  noteDivided(): void {
    if (this.#divided) return;
    this.#divided = true;
    for (const id of this.replicas.sites.keys()) this.replicas.outbox(id).divided = true;
  }

  traveled(id: string): void {
    this.#requests.cancelAfterTravel(id);
    this.#members.endAfterTravel(id);
  }

  /** An avatar's filters or groups have changed. */
  sightChanged(id: string): void {
    this.#justChanged.set(id, true, NEWS_MS);
    if (this.#members.byId.get(id)?.duties.size) this.#review(id);
  }

  /** Unless it is gone `forGood`, a newer connection has it, and its duties. */
  leave({ id, at }: Pick<Person, 'id' | 'at'>, forGood: boolean): void {
    this.#members.remove(id);
    if (forGood) this.replicas.outbox(this.replicas.at(at)).left.push(id);
  }

  /** Whether a request of this avatar has yet to have its effect. */
  isBusyWith(id: string): boolean {
    return this.#requests.isAsking(id) || this.dutiesOf(id).some(({ ending }) => ending);
  }

  dutiesOf(id: string): Held[] {
    return [...(this.#members.byId.get(id)?.duties.values() ?? [])];
  }

  /** Takes the duties that an avatar has brought from another proxy, so that it can act in them at once. */
  adopt(duties: Held[]): void {
    for (const held of duties) this.#members.hear(held, held.via);
  }

  involves(id: string): boolean {
    return this.#members.byId.has(id);
  }

  /** Does what a member asks, or says why not. */
  act(message: ArbiterMessage, person: Person, asker: Requester): Refusal | undefined {
    const data = message.type === 'arbiter.send' ? JSON.stringify(message.data) : '';
    const refusal = asker.limiter.spend(
      message.type === 'arbiter.request' ? this.#costOf(message.with) : Buffer.byteLength(data),
    );
    if (refusal) return refusal;
    const { id, at, space } = person;
    if (message.type === 'arbiter.request') {
      const { policy = 'fittest', ttlMs, ref, key } = message;
      const confined = this.#settings.partyScope === 'view' && !person.trusted && message.with.length > 0;
      const facts = { parties: [...new Set([id, ...message.with])], policy, space, x: at.x, y: at.y };
      return this.#requests.add(
        { ...facts, ttlMs: Math.min(ttlMs ?? Infinity, this.#settings.maxDutyMs) },
        { asker, ref, key },
        confined ? person : undefined,
      );
    }
    const member = this.#members.byId.get(id);
    const held = member?.duties.get(message.duty);
    if (!held && member && member.toldIn === undefined) return NOT_KNOWN_YET;
    if (!held) return forbidden('you have no part in this duty, or it has ended');
    const problem =
      message.type === 'arbiter.send'
        ? this.#mail(person, held, data, message.to)
        : this.#end(person, held, message.type === 'arbiter.decline');
    if (!problem) asker.acknowledge(message.ref);
    return problem;
  }

  /** No more than the largest message, which any limiter can pay for. */
  #costOf(ids: string[]): number {
    return Math.min(Buffer.byteLength(ids.join('')), this.#settings.maxDataBytes);
  }

  #replicaFor({ at }: Person, { via }: Held): string | undefined {
    return this.replicas.sites.has(via) ? via : this.replicas.at(at);
  }

  #mail(person: Person, held: Held, data: string, to: string | undefined): Refusal | undefined {
    const others = [held.arbiter, ...held.parties].filter((id) => id !== person.id && (to ?? id) === id);
    if (others.length === 0) return forbidden('to names no other member of this duty');
    const replica = this.#replicaFor(person, held);
    this.replicas.outbox(replica).mail.push({
      duty: held.duty,
      from: person.id,
      to: others,
      data,
      sender: person.profile(),
      proxy: this.#proxy,
      number: ++this.#lastMail,
    });
    return replica ? undefined : { code: 'unavailable', message: 'no kiwano arbiter answers', retryAfterMs: 1000 };
  }

  #end(person: Person, held: Held, declined: boolean): Refusal | undefined {
    if (declined && held.arbiter !== person.id) return forbidden('only its arbiter can decline a duty');
    held.ending = { duty: held.duty, by: person.id, declined };
    this.replicas.outbox(this.#replicaFor(person, held)).endings.push(held.ending);
    return undefined;
  }

  #hear(from: string, { news, answers, mail, list, lookups }: ArbiterToProxy): void {
    for (const lookup of lookups) this.#answerLookup(from, lookup);
    for (const each of news) this.#members.hear(each, from);
    for (const answer of answers) this.#requests.answer(answer);
    for (const letter of mail) this.#deliver(letter);
    const asked = list && this.#queries.get(list.ticket);
    if (!asked) return;
    for (const member of asked.ids.flatMap((id) => this.#members.byId.get(id) ?? []))
      if (!list.unchecked && list.ticket > (member.reviewAfter ?? Infinity)) member.reviewAfter = undefined;
    this.#members.reconcile(asked.ids, list.duties, asked.atMs, from);
    this.#declineSurplus(asked.ids, list.duties);
  }

  #deliver(letter: DutyMail): void {
    const { duty, to, proxy, number = 0 } = letter;
    const sessions = to.flatMap((id) => this.#players.find(id)?.session ?? []);
    this.#members.deliver({ ...letter, to: to.filter((id) => !this.#players.find(id)) });
    this.#sessions.standbys.hand({ source: `${proxy} ${duty}`, number }, to, sessions, ({ id }) =>
      this.#members.deliver({ ...letter, to: [id] }),
    );
  }

  #answerLookup(replica: string, { ticket, ids }: Lookup): void {
    const profiles = ids.flatMap((id) => (this.#members.byId.get(id)?.person ?? this.#find(id))?.profile() ?? []);
    this.replicas.outbox(replica).lookupAnswers.push({ ticket, profiles });
  }

  #review(id: string): void {
    (this.#members.byId.get(id) as Member).reviewAfter = this.#lastTicket;
    this.#sendQuery([id]);
  }

  /** A resume may bring a lower capacity. Only the answer to a query counts, as news from two replicas can overtake each other. */
  #declineSurplus(ids: string[], list: DutyNews[]): void {
    const listed = new Set(list.map(({ duty, revision }) => `${duty} ${revision}`));
    for (const member of ids.flatMap((id) => this.#members.byId.get(id) ?? [])) {
      const { person, duties } = member;
      // One who is away may be back on another proxy, with another capacity.
      if (!isTold(member)) continue;
      const judged = [...duties.values()].filter(
        ({ duty, revision, arbiter, ending }) => arbiter === person.id && !ending && listed.has(`${duty} ${revision}`),
      );
      for (const held of judged.slice(person.capacity)) this.#end(person, held, true);
    }
  }

  #tend(): void {
    this.#requests.tend();
    // Those who have resumed wait for a replica, and cost nothing in a world that has none.
    if (this.replicas.sites.size === 0) return;
    this.#members.expire();
    this.#offer();
    const nowMs = this.#clock.nowMs();
    if (nowMs - this.#queriedAtMs < QUERY_MS) return;
    this.#queriedAtMs = nowMs;
    for (const [ticket, { atMs }] of this.#queries) if (nowMs - atMs > QUERY_MS) this.#queries.delete(ticket);
    const involved = this.#involved();
    for (const { person, duties } of involved)
      for (const held of duties.values()) if (held.ending) this.#end(person, held, held.ending.declined);
    for (let at = 0; at < involved.length; at += QUERY_BATCH)
      this.#sendQuery(involved.slice(at, at + QUERY_BATCH).map(({ person }) => person.id));
  }

  /** Those who have duties, or may have some. */
  #involved(): Member[] {
    return [...this.#members.byId.values()].filter((member) => member.duties.size > 0 || !isTold(member));
  }

  #sendQuery(ids: string[]): void {
    const ticket = ++this.#lastTicket;
    const replica = [...this.replicas.sites.keys()][ticket % this.replicas.sites.size];
    if (!replica) return;
    this.#queries.set(ticket, { ids, atMs: this.#clock.nowMs() });
    const changed = ids.filter((id) => this.#members.byId.get(id)?.reviewAfter !== undefined);
    this.replicas.send(replica, {
      ...emptyToArbiter(),
      divided: this.#divided,
      query: { ticket, ids, leaseMs: this.#settings.resumeGraceMs + LEASE_MS, changed },
    });
  }

  #offer(): void {
    if (this.replicas.sites.size === 0) return;
    const candidates = [...this.#members.byId.values()].flatMap((member) => {
      const { id, at, space, capacity, roaming } = member.person;
      const present = capacity > 0 && member.person.generation() !== undefined;
      return present ? { id, space, x: at.x, y: at.y, capacity, roaming, used: usedBy(member) } : [];
    });
    if (candidates.length > 0 || this.#offering)
      for (const [id, list] of dealOut(candidates, this.replicas.sites, this.#settings.geometry))
        this.replicas.outbox(id).offers = { list };
    this.#offering = candidates.length > 0;
  }
}
