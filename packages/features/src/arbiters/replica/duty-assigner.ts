import type { EndReason, Policy } from '@kiwano/protocol';
import { type Clock, delay } from '@kiwano/runtime/pure';
import type { DutyAnswer, DutyEnding, DutyNews, DutyRequest } from '../messages.pb.ts';
import { type Candidate, freeOf } from '../selection/field.ts';
import { areApart, firstMisfit } from '../selection/profiles.ts';
import type { DutyLedger } from '../store/duty-ledger.ts';
import type { Origin, Pool } from './pool.ts';
import type { ProfileLookups } from './profile-lookups.ts';

/** The duties in which others can name one avatar. They do not count against its own requests. */
const MAX_NAMED = 256;

/** A duty that so many have declined ends. */
const MAX_DECLINES = 16;

/** Candidates that turn out to be full, as another replica was quicker, before a request gives up. */
const MAX_TRIES = 16;

/** By then one who has just joined is in the triangulation, and a duty that was just ended elsewhere has left room. */
const SECOND_LOOK_MS = 700;

/** An idle avatar's lease runs out too. A duty as new as this may have come just after that, and renewed it. */
const FRESH_MS = 2000;

interface Duty extends Origin {
  duty: string;
  revision: number;
  arbiter: string;
  parties: string[];
  policy: Policy;
  declined: string[];
  /** When it got its arbiter, in Unix time. */
  givenAt: number;
}

/** Passes news on to a duty's members, and to the arbiter that it has `replaced`. */
type Tell = (news: DutyNews, from: Origin, replaced?: string) => void;

type Answer = Omit<DutyAnswer, 'duty'>;
type Assignment = Duty | 'no_arbiter' | 'limit_reached' | 'not_neighbor' | 'changed';

const judgedBy = (id: string): string => `judged by ${id}`;
const listsOf = (id: string): string[] => [judgedBy(id), `asked by ${id}`, `naming ${id}`];
const partyLists = ({ parties }: Duty): string[] => parties.map((id, index) => listsOf(id)[index === 0 ? 1 : 2]);
const newsOf = ({ duty, revision, arbiter, parties, space }: Duty): DutyNews => ({
  space,
  duty,
  revision,
  arbiter,
  parties,
  reason: '',
  by: '',
});

/** Gives, moves and ends duties. Any replica can do so for any duty, since each change is a swap in the ledger. */
export class DutyAssigner {
  readonly #clock: Clock;
  readonly #ledger: DutyLedger;
  readonly #pool: Pool;
  readonly #maxAsked: number;
  readonly #tell: Tell;
  readonly #lookups: ProfileLookups | undefined;
  /** By member, its latest release that is under way. */
  readonly #releases = new Map<string, Promise<unknown>>();

  constructor(clock: Clock, ledger: DutyLedger, pool: Pool, maxAsked: number, tell: Tell, lookups?: ProfileLookups) {
    this.#lookups = lookups;
    this.#clock = clock;
    this.#ledger = ledger;
    this.#pool = pool;
    this.#maxAsked = maxAsked;
    this.#tell = tell;
  }

  /** Every try of one request gets the same answer, on any replica. */
  async request({ ttlMs, policy, refusal, ...request }: DutyRequest): Promise<Answer> {
    const release = this.#releases.get(request.parties[0]);
    if (release) await release;
    const duty = { ...request, policy: policy as Policy, revision: 0, arbiter: '', declined: [], givenAt: 0 };
    const result = refusal || (await this.#assign(duty, '', ttlMs));
    if (typeof result === 'object') return { arbiter: result.arbiter, code: '' };
    // A replica that was lost may have given the duty, even with the last free capacity, or may still be about to.
    const refused: Answer = { arbiter: '', code: result === 'changed' ? 'unavailable' : result };
    const { record, outcome } = await this.#ledger.refuse(request.duty, JSON.stringify(refused));
    if (!record) return JSON.parse(outcome);
    const earlier: Duty = JSON.parse(record);
    this.#tell(newsOf(earlier), earlier);
    return { arbiter: earlier.arbiter, code: '' };
  }

  end({ duty, by, declined, traveled }: DutyEnding): Promise<void> {
    if (declined) return this.#change(duty, (now, record) => now.arbiter !== by || this.#replaceArbiter(now, record));
    const work = this.#change(duty, (now, record) =>
      traveled ? this.#goOnWithout(by, now, record) : this.#close(now, record, 'released', by),
    );
    const over: Promise<unknown> = Promise.allSettled([work]).then(
      () => this.#releases.get(by) === over && this.#releases.delete(by),
    );
    this.#releases.set(by, over);
    return work;
  }

  left(id: string): Promise<void> {
    this.#pool.remove(id);
    return this.#clearUpAfter(id, Infinity);
  }

  async query(ids: string[], leaseMs: number): Promise<DutyNews[]> {
    return (await this.#ledger.read(ids.flatMap(listsOf), ids, leaseMs)).map((record) => newsOf(JSON.parse(record)));
  }

  /** Moves or ends those of an avatar's duties that cross a filter. It returns false if it could not check them all. */
  async review(id: string): Promise<boolean> {
    let checked = true;
    const check = async (now: Duty, record: string): Promise<boolean> => {
      if (!this.#lookups?.areNeededIn(now.space)) return true;
      // The arbiter comes last, as it is the one member that a duty can do without.
      const members = [...now.parties, now.arbiter];
      const { profiles, complete } = await this.#lookups.find(now.duty, members);
      const misfit = firstMisfit(
        members.flatMap((member) => profiles.get(member) ?? []),
        now.space,
      );
      checked &&= complete;
      return !misfit || this.#goOnWithout(misfit.id, now, record);
    };
    const records = await this.#ledger.read(listsOf(id), [], 0);
    await Promise.all(records.map((record) => this.#change(JSON.parse(record).duty, check)));
    return checked;
  }

  /** Without `trustLeases`, their holders may only have been unable to renew them. */
  async sweep(trustLeases: boolean): Promise<void> {
    const { expired, lapsed } = await this.#ledger.due();
    await Promise.all([
      ...expired.map((duty) => this.#change(duty, (now, record) => this.#close(now, record, 'expired'))),
      ...(trustLeases ? lapsed : []).map((id) => this.#clearUpAfter(id, this.#clock.unixMs() - FRESH_MS)),
    ]);
  }

  async #clearUpAfter(id: string, givenBefore: number): Promise<void> {
    const duties: Duty[] = (await this.#ledger.read(listsOf(id), [], 0)).map((record) => JSON.parse(record));
    if (duties.some(({ givenAt }) => givenAt >= givenBefore)) return;
    await Promise.all(
      duties.map(({ duty }) => this.#change(duty, (now, record) => this.#goOnWithout(id, now, record))),
    );
    // Only now, so that another replica finds the lease run out if this one dies first.
    await this.#ledger.read(listsOf(id), [id], 0);
  }

  #goOnWithout(id: string, duty: Duty, record: string): Promise<boolean> | true {
    if (duty.parties.includes(id)) return this.#close(duty, record, 'party_left', id);
    return duty.arbiter === id ? this.#replaceArbiter(duty, record) : true;
  }

  /** Reads the duty again for as long as `act` finds it changed. */
  async #change(duty: string, act: (now: Duty, record: string) => Promise<boolean> | true): Promise<void> {
    for (let record = await this.#ledger.get(duty); record; record = await this.#ledger.get(duty))
      if (await act(JSON.parse(record), record)) return;
  }

  async #replaceArbiter(duty: Duty, record: string): Promise<boolean> {
    const declined = [...duty.declined, duty.arbiter];
    const result = declined.length > MAX_DECLINES ? 'no_arbiter' : await this.#assign({ ...duty, declined }, record);
    if (result === 'no_arbiter' || result === 'not_neighbor') return this.#close(duty, record, 'no_arbiter');
    return result !== 'changed';
  }

  async #close(duty: Duty, from: string, reason: EndReason, by: string = ''): Promise<boolean> {
    const leaves = [judgedBy(duty.arbiter), ...partyLists(duty)];
    const outcome = JSON.stringify({ arbiter: duty.arbiter, code: '' } satisfies Answer);
    const swap = { id: duty.duty, from, to: '', leaves, joins: [], members: [], outcome };
    if ((await this.#ledger.swap(swap)) !== 'done') return false;
    this.#pool.relieve(duty.arbiter);
    this.#tell({ ...newsOf(duty), reason, by }, duty);
    return true;
  }

  async #assign(duty: Duty, from: string, ttlMs?: number): Promise<Assignment> {
    let result = await this.#tryCandidates(duty, from, ttlMs);
    if (result === 'no_arbiter' || result === 'limit_reached')
      result = await delay(this.#clock, SECOND_LOOK_MS).then(() => this.#tryCandidates(duty, from, ttlMs));
    if (result === 'no_arbiter') this.#pool.noteRefusal(duty);
    return result;
  }

  /** The best few of the candidates that may share the duty with its parties. Offers are too old to go by. */
  async #screen(lookups: ProfileLookups, duty: Duty, ranked: Candidate[]): Promise<Candidate[] | 'not_neighbor'> {
    const waiting = ranked.filter((candidate) => freeOf(candidate) > 0);
    for (;;) {
      const batch = waiting.splice(0, MAX_TRIES);
      const offered = batch.map(({ id }) => ({ id, proxy: this.#pool.entries.get(id)?.proxy }));
      const { profiles } = await lookups.find(duty.duty, duty.parties, offered);
      const parties = duty.parties.flatMap((id) => profiles.get(id) ?? []);
      if (firstMisfit(parties, duty.space)) return 'not_neighbor';
      const fitting = batch.filter(({ id }) => {
        const profile = profiles.get(id);
        return profile && profile.space === duty.space && !parties.some((party) => areApart(profile, party));
      });
      if (fitting.length > 0 || waiting.length === 0) return fitting;
    }
  }

  async #tryCandidates(duty: Duty, from: string, ttlMs?: number): Promise<Assignment> {
    const { parties, policy, declined, x, y, space } = duty;
    const ranked = this.#pool
      .field(space)
      .rank({ id: parties[0], x, y }, policy, [...parties, ...declined], this.#pool.random);
    const fitting = this.#lookups?.areNeededIn(space) ? await this.#screen(this.#lookups, duty, ranked) : ranked;
    if (fitting === 'not_neighbor') return fitting;
    const named = from
      ? []
      : partyLists(duty).map((list, index): [string, number] => [list, index === 0 ? this.#maxAsked : MAX_NAMED]);
    let tries = 0;
    for (const candidate of fitting) {
      if (freeOf(candidate) === 0) continue;
      const { id, capacity } = candidate;
      const next = { ...duty, arbiter: id, revision: duty.revision + 1, givenAt: this.#clock.unixMs() };
      const settle = this.#pool.reserve(id);
      const swapping = this.#ledger.swap({
        id: duty.duty,
        from,
        to: JSON.stringify(next),
        leaves: from ? [judgedBy(duty.arbiter)] : [],
        joins: [...named, [judgedBy(id), capacity]],
        members: from ? [id] : [id, ...parties],
        ttlMs,
      });
      const result = await swapping.catch((error: unknown) => {
        settle('failed');
        throw error;
      });
      if (result === 'done') {
        settle('given');
        this.#pool.relieve(duty.arbiter);
        this.#tell(newsOf(next), next, duty.arbiter);
        return next;
      }
      const full = result !== 'changed' && result.full === judgedBy(id);
      settle(full ? 'full' : 'failed');
      if (!full) return result === 'changed' ? result : 'limit_reached';
      if (++tries === MAX_TRIES) break;
    }
    return 'no_arbiter';
  }
}
