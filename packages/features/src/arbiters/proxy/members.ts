import type { Point } from '@kiwano/geometry';
import { type EndReason, replyRecord } from '@kiwano/protocol';
import type { Clock } from '@kiwano/runtime/pure';
import type { DutyEnding, DutyMail, DutyNews, Profile } from '../messages.pb.ts';
import { isKeptFrom } from '../selection/profiles.ts';

/** Longer than any news of a duty is on its way. */
export const NEWS_MS = 10_000;

/** An avatar or a roaming server, as the arbiters see it. */
export interface Person {
  readonly id: string;
  readonly at: Point;
  /** Absent for `default`. */
  readonly space: string | undefined;
  readonly capacity: number;
  readonly roaming: boolean;
  readonly trusted: boolean;
  profile(): Profile;
  /** Undefined while nothing reaches it. It changes when messages to it may have been lost. */
  generation(): number | undefined;
  /** The answer may be lost, and goes to the latest who asked. */
  askView(answer: (ids: string[]) => void): void;
  tell(record: Uint8Array): void;
}

export interface Held extends DutyNews {
  /** The replica that told of it. Mail goes the same way, and so comes after the news. */
  via: string;
  heardAtMs: number;
  /** A release or decline that has not had its effect yet. */
  ending?: DutyEnding;
}

export interface Member {
  person: Person;
  readonly duties: Map<string, Held>;
  /** The generation in which it has been told of all its duties. */
  toldIn: number | undefined;
  /** Set until a query with a higher ticket has had its duties checked against the filters. */
  reviewAfter?: number;
}

export interface MemberEvents {
  /** Somebody here has been told of a duty, or of its next arbiter. */
  told(person: Person): void;
  /** A duty has a member here who is in another space. */
  strayed(person: Person, news: DutyNews): void;
}

/** Whether it is sure to have heard all that the proxy knows. */
export const isTold = ({ person, toldIn }: Member): boolean => toldIn !== undefined && toldIn === person.generation();

const membersOf = ({ arbiter, parties }: DutyNews): string[] => [arbiter, ...parties];

/** Those of a proxy's avatars who have capacity or duties, and what each has been told. */
export class Members {
  readonly byId = new Map<string, Member>();
  readonly #clock: Clock;
  readonly #find: (id: string) => Person | undefined;
  readonly #events: MemberEvents | undefined;
  /** Who is in each duty here. */
  readonly #byDuty = new Map<string, Set<Member>>();
  /** By duty, the last revision that took it from somebody here, oldest first. Older news must not bring it back. */
  readonly #ended = new Map<string, { revision: number; atMs: number }>();

  constructor(clock: Clock, find: (id: string) => Person | undefined, events?: MemberEvents) {
    this.#events = events;
    this.#clock = clock;
    this.#find = find;
  }

  /** One who has `resumed` is told of all its duties at the next query. */
  add(person: Person, resumed: boolean): Member {
    const member = this.byId.get(person.id) ?? { person, duties: new Map(), toldIn: undefined };
    Object.assign(member, { person, toldIn: resumed ? undefined : person.generation() });
    this.byId.set(person.id, member);
    return member;
  }

  remove(id: string): Member | undefined {
    const member = this.byId.get(id);
    for (const duty of member?.duties.keys() ?? []) this.#drop(member as Member, duty);
    this.byId.delete(id);
    return member;
  }

  /** Takes a traveler out of its duties at once, ahead of its new view. */
  endAfterTravel(id: string): void {
    const member = this.byId.get(id);
    if (!member) return;
    for (const held of member.duties.values()) {
      if (held.arbiter === id) this.#end(member, held.duty, 'replaced', '');
      else this.#end(member, held.duty, 'party_left', id);
      this.#events?.strayed(member.person, held);
    }
  }

  hear(news: DutyNews, via: string): void {
    const { duty, revision, reason, by } = news;
    const nowMs = this.#clock.nowMs();
    if (revision < (this.#ended.get(duty)?.revision ?? 0)) return;
    const staying = reason ? [] : membersOf(news);
    for (const member of this.#byDuty.get(duty) ?? []) {
      if (staying.includes(member.person.id) || revision < (member.duties.get(duty) as Held).revision) continue;
      this.#end(member, duty, (reason || 'replaced') as EndReason, by);
      if (!reason) this.#ended.set(duty, { revision, atMs: nowMs });
    }
    if (reason) this.#ended.set(duty, { revision: Infinity, atMs: nowMs });
    for (const id of staying) {
      const person = this.byId.get(id)?.person ?? this.#find(id);
      if (!person) continue;
      if (person.space !== news.space) {
        this.#events?.strayed(person, news);
        continue;
      }
      const member = this.byId.get(id) ?? this.add(person, false);
      const held = member.duties.get(duty);
      if (revision <= (held?.revision ?? 0)) continue;
      member.duties.set(duty, { ...news, via, heardAtMs: nowMs, ending: held?.ending });
      this.#byDuty.set(duty, (this.#byDuty.get(duty) ?? new Set<Member>()).add(member));
      this.#tellOf(member, news);
      this.#events?.told(person);
    }
  }

  deliver({ duty, from, to, data, sender }: DutyMail): void {
    const receivers = to
      .flatMap((id) => this.byId.get(id) ?? [])
      .filter(({ person }) => !sender || !isKeptFrom(person.profile(), sender));
    if (receivers.length === 0) return;
    const record = replyRecord({ type: 'arbiter.message', duty, from, data: JSON.parse(data) });
    for (const { person } of receivers) person.tell(record);
  }

  /** Takes all the duties that `ids` had at some time after `askedAtMs`. */
  reconcile(ids: string[], duties: DutyNews[], askedAtMs: number, via: string): void {
    for (const news of duties) this.hear(news, via);
    const current = new Set(duties.map(({ duty }) => duty));
    for (const member of ids.flatMap((id) => this.byId.get(id) ?? [])) {
      for (const { duty, heardAtMs } of member.duties.values())
        if (!current.has(duty) && heardAtMs < askedAtMs) this.#end(member, duty, 'lost', '');
      const generation = member.person.generation();
      if (generation === undefined || generation === member.toldIn) continue;
      member.toldIn = generation;
      const list = Array.from(member.duties.values(), ({ duty, arbiter, parties }) => ({ duty, arbiter, parties }));
      member.person.tell(replyRecord({ type: 'arbiter.duties', duties: list }));
    }
  }

  expire(): void {
    for (const [duty, { atMs }] of this.#ended) {
      if (this.#clock.nowMs() - atMs < NEWS_MS) break;
      this.#ended.delete(duty);
    }
    for (const [id, member] of this.byId) {
      const { person, duties } = member;
      if (person.capacity === 0 && !person.roaming && duties.size === 0 && isTold(member)) this.byId.delete(id);
    }
  }

  #tellOf({ person }: Member, { duty, arbiter, parties }: DutyNews): void {
    person.tell(replyRecord({ type: 'arbiter.duty', duty, arbiter, parties }));
  }

  #end(member: Member, duty: string, reason: EndReason, by: string): void {
    this.#drop(member, duty);
    member.person.tell(replyRecord({ type: 'arbiter.end', duty, reason, by: by || undefined }));
  }

  #drop(member: Member, duty: string): void {
    member.duties.delete(duty);
    this.#byDuty.get(duty)?.delete(member);
    if (this.#byDuty.get(duty)?.size === 0) this.#byDuty.delete(duty);
  }
}
