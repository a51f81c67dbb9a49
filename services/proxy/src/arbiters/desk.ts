import { dealOut } from '@kiwano/arbiters';
import type { ArbiterMessage, Refusal } from '@kiwano/protocol';
import type { Registry } from '@kiwano/registry';
import type { DutyNews, Ruling } from '@kiwano/rpc/messages';
import { gaugeFrom, type RoleContext, type Settings } from '@kiwano/runtime';
import type { Allowance } from '../allowance.ts';
import { type Held, isTold, type Member, Members, type Person } from './members.ts';
import { emptyPetition, Replicas } from './replicas.ts';
import { type Answerable, Requests } from './requests.ts';

export const OFFER_MS = 500;
const ROLL_CALL_MS = 2000;
const ROLL_CALL_BATCH = 200;

/** On top of the grace period, a lease bears a missed roll call and the loss of a replica. */
const LEASE_MS = 6000;

/** A roll call follows a resume at once. */
const NOT_KNOWN_YET: Refusal = { code: 'unavailable', message: 'your duties are being looked up', retryAfterMs: 250 };

const forbidden = (message: string): Refusal => ({ code: 'forbidden', message });
const usedBy = ({ person, duties }: Member): number =>
  [...duties.values()].filter(({ arbiter }) => arbiter === person.id).length;

/** A proxy's part in the arbiters: it offers its candidates to the replicas, and passes on requests, news and mail. */
export class ArbiterDesk {
  readonly replicas: Replicas;
  readonly #settings: Settings;
  readonly #members: Members;
  readonly #requests: Requests;
  readonly #rollCalls = new Map<number, { ids: string[]; atMs: number }>();
  readonly #timer = setInterval(() => this.#tend(), OFFER_MS);
  #lastTicket = 0;
  #calledAtMs = 0;
  /** Whether the last offers had anybody. */
  #offering = false;

  constructor(self: string, context: RoleContext & { registry: Registry }, find: (id: string) => Person | undefined) {
    this.#settings = context.settings;
    this.#members = new Members(find);
    this.replicas = new Replicas(self, context, {
      up: () => {
        this.#offer();
        // Some may have resumed while there was no replica to ask.
        this.#calledAtMs = -Infinity;
      },
      ruling: (from, ruling) => this.#hear(from, ruling),
      down: (id) => {
        this.#offer();
        this.#requests.tend(id);
      },
    });
    this.#requests = new Requests(this.replicas);
    const sum = (read: (member: Member) => number) => (): number =>
      [...this.#members.byId.values()].reduce((total, member) => total + read(member), 0);
    const [capacity, roaming] = [sum(({ person }) => person.capacity), sum(({ person }) => Number(person.roaming))];
    gaugeFrom(context.metrics, 'kiwano_proxy_duties', 'Duties that its avatars and servers judge', sum(usedBy));
    gaugeFrom(context.metrics, 'kiwano_proxy_duty_capacity', 'Duties that they would take', capacity);
    gaugeFrom(context.metrics, 'kiwano_proxy_roaming_servers', 'Roaming servers', roaming);
  }

  /** `earlier` says what became of the connection that had the id, if one did. */
  arrive(person: Person, earlier: 'resumed' | 'replaced' | undefined): void {
    if (earlier === 'replaced') this.leave(person, true);
    const resumed = earlier === 'resumed';
    if (person.capacity > 0 || person.roaming || resumed) this.#members.add(person, resumed);
    if (resumed) this.#callRoll([person.id]);
  }

  /** Unless it is gone `forGood`, a newer connection has it, and its duties. */
  leave({ id, at }: Pick<Person, 'id' | 'at'>, forGood: boolean): void {
    this.#members.remove(id);
    if (forGood) this.replicas.outbox(this.replicas.at(at)).left.push(id);
  }

  involves(id: string): boolean {
    return this.#members.byId.has(id);
  }

  /** Does what a member asks, or says why not. */
  act(message: ArbiterMessage, person: Person, asker: Answerable, allowance: Allowance): Refusal | undefined {
    const data = message.type === 'arbiter.send' ? JSON.stringify(message.data) : '';
    const refusal = allowance.spend(
      message.type === 'arbiter.request' ? this.#costOf(message.with) : Buffer.byteLength(data),
    );
    if (refusal) return refusal;
    const { id, at } = person;
    if (message.type === 'arbiter.request') {
      const { policy = 'fittest', ttlMs, ref, key } = message;
      const confined = this.#settings.partyScope === 'view' && !person.trusted && message.with.length > 0;
      const facts = { parties: [...new Set([id, ...message.with])], policy, x: at.x, y: at.y };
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

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    await this.replicas.stop();
  }

  /** No more than the largest message, which any allowance can pay for. */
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
    this.replicas.outbox(replica).mail.push({ duty: held.duty, from: person.id, to: others, data });
    return replica ? undefined : { code: 'unavailable', message: 'no kiwano arbiter answers', retryAfterMs: 1000 };
  }

  #end(person: Person, held: Held, declined: boolean): Refusal | undefined {
    if (declined && held.arbiter !== person.id) return forbidden('only its arbiter can decline a duty');
    held.ending = { duty: held.duty, by: person.id, declined };
    this.replicas.outbox(this.#replicaFor(person, held)).endings.push(held.ending);
    return undefined;
  }

  #hear(from: string, { news, answers, mail, roll }: Ruling): void {
    for (const each of news) this.#members.hear(each, from);
    for (const answer of answers) this.#requests.answer(answer);
    for (const letter of mail) this.#members.deliver(letter);
    const asked = roll && this.#rollCalls.get(roll.ticket);
    if (!asked) return;
    this.#members.reconcile(asked.ids, roll.duties, asked.atMs, from);
    this.#declineSurplus(asked.ids, roll.duties);
  }

  /** A resume may bring a lower capacity. Only a roll counts, as news from two replicas can overtake each other. */
  #declineSurplus(ids: string[], roll: DutyNews[]): void {
    const listed = new Set(roll.map(({ duty, revision }) => `${duty} ${revision}`));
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
    const nowMs = performance.now();
    if (nowMs - this.#calledAtMs < ROLL_CALL_MS) return;
    this.#calledAtMs = nowMs;
    for (const [ticket, { atMs }] of this.#rollCalls) if (nowMs - atMs > ROLL_CALL_MS) this.#rollCalls.delete(ticket);
    const involved = [...this.#members.byId.values()].filter((member) => member.duties.size > 0 || !isTold(member));
    for (const { person, duties } of involved)
      for (const held of duties.values()) if (held.ending) this.#end(person, held, held.ending.declined);
    for (let at = 0; at < involved.length; at += ROLL_CALL_BATCH)
      this.#callRoll(involved.slice(at, at + ROLL_CALL_BATCH).map(({ person }) => person.id));
  }

  #callRoll(ids: string[]): void {
    const ticket = ++this.#lastTicket;
    const replica = [...this.replicas.sites.keys()][ticket % this.replicas.sites.size];
    if (!replica) return;
    this.#rollCalls.set(ticket, { ids, atMs: performance.now() });
    this.replicas.send(replica, {
      ...emptyPetition(),
      rollCall: { ticket, ids, leaseMs: this.#settings.resumeGraceMs + LEASE_MS },
    });
  }

  #offer(): void {
    if (this.replicas.sites.size === 0) return;
    const candidates = [...this.#members.byId.values()].flatMap((member) => {
      const { id, at, capacity, roaming } = member.person;
      const present = capacity > 0 && member.person.generation() !== undefined;
      return present ? { id, x: at.x, y: at.y, capacity, roaming, used: usedBy(member) } : [];
    });
    if (candidates.length > 0 || this.#offering)
      for (const [id, list] of dealOut(candidates, this.replicas.sites, this.#settings.geometry))
        this.replicas.outbox(id).offers = { list };
    this.#offering = candidates.length > 0;
  }
}
