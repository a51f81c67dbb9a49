import { fromSteps } from '@kiwano/protocol';
import { type Announcement, ignoreOutage, keepAnnounced, type Registry } from '@kiwano/registry/pure';
import type { LinkEvents } from '@kiwano/rpc/messages';
import { type Clock, type Meter, ScopedClock, type Settings } from '@kiwano/runtime/pure';
import type { ArbiterToProxy, DutyNews, DutyQuery, DutyRequest, ProxyToArbiter } from '../messages.pb.ts';
import type { ArbiterReport } from '../report.ts';
import { freeOf } from '../selection/field.ts';
import type { CallForHelp } from '../selection/roaming.ts';
import type { DutyLedger } from '../store/duty-ledger.ts';
import { DutyAssigner } from './duty-assigner.ts';
import { MemberRoutes } from './member-routes.ts';
import { Outboxes } from './outboxes.ts';
import { type Origin, Pool } from './pool.ts';
import { ProfileLookups } from './profile-lookups.ts';

const SURVEY_MS = 500;

/** Proxies with nobody in this replica's area take turns to get its status, so many after each survey. */
const DISTANT_PER_SURVEY = 16;

/** After a start or an outage, the proxies get this long to renew their avatars' leases. */
const SETTLE_MS = 6000;

/** Past this, a request is answered `unavailable` at once. */
const MAX_PENDING = 16_384;

/** Of each kind, for the live map. */
const MAX_SHOWN = 64;
const SHOWN_MS = 5000;

interface Parts {
  settings: Settings;
  clock: Clock;
  meter: Meter;
  registry: Registry;
  ledger: DutyLedger;
  random(): number;
  send(proxy: string, message: ArbiterToProxy): void;
}

const inUnits = ({ x, y, space }: Origin): Origin => ({
  space,
  x: fromSteps(Math.round(x)),
  y: fromSteps(Math.round(y)),
});

/** One replica of the arbiter service: it takes the proxies' requests to the assigner, and tells them what changes. */
export class Replica implements LinkEvents<ProxyToArbiter> {
  readonly #parts: Parts;
  readonly #clock: ScopedClock;
  readonly #pool: Pool;
  readonly #assigner: DutyAssigner;
  readonly #lookups: ProfileLookups;
  readonly #routes: MemberRoutes;
  readonly #outboxes: Outboxes;
  readonly #requests = { given: 0, no_arbiter: 0, limit_reached: 0, not_neighbor: 0, unavailable: 0 };
  readonly #changes = { replaced: 0, released: 0, expired: 0, party_left: 0, no_arbiter: 0 };
  #calls: CallForHelp[] = [];
  #given: { from: Origin; to: Origin; atMs: number }[] = [];
  #pending = 0;
  #surveys = 0;
  #sweepFromMs: number;
  #announcement: Announcement | undefined;

  constructor(parts: Parts) {
    const { settings, meter, registry, ledger, random, send } = parts;
    const clock = new ScopedClock(parts.clock);
    this.#parts = parts;
    this.#clock = clock;
    this.#pool = new Pool(settings.geometry, clock, random);
    this.#routes = new MemberRoutes(clock, registry);
    this.#outboxes = new Outboxes(clock, send);
    this.#lookups = new ProfileLookups(clock, this.#routes, (route, lookup) =>
      this.#outboxes.write(route, ({ lookups }) => lookups.push(lookup)),
    );
    this.#assigner = new DutyAssigner(
      clock,
      ledger,
      this.#pool,
      settings.maxDutiesPerAvatar,
      (news, from, replaced) => this.#tell(news, from, replaced),
      this.#lookups,
    );
    this.#sweepFromMs = clock.nowMs() + SETTLE_MS;
    clock.every(SURVEY_MS, () => this.#survey());

    const own = (): number => [...this.#pool.entries.values()].filter(({ own }) => own).length;
    meter.gauge('kiwano_arbiter_candidates', 'Those with capacity in its area', own);
    meter.gauge('kiwano_arbiter_calls', 'Places in its area that call for help', () => this.#calls.length);
    meter.counter('kiwano_arbiter_requests_total', 'Requests for an arbiter', () => this.#requests, 'outcome');
    meter.counter('kiwano_arbiter_changes_total', 'Duties that moved on or ended', () => this.#changes, 'kind');
  }

  get announced(): boolean {
    return this.#announcement?.announced ?? false;
  }

  announce(self: { id: string; address: string }): void {
    const { registry, settings } = this.#parts;
    this.#announcement = keepAnnounced(registry, 'arbiter', () => ({
      ...self,
      geometry: settings.geometry,
      load: this.#forMap(),
    }));
  }

  readonly up = (proxy: string): void => this.#outboxes.open(proxy);

  readonly packet = (proxy: string, message: ProxyToArbiter): void => this.#hear(proxy, message);

  readonly down = (proxy: string): void => {
    this.#outboxes.close(proxy);
    this.#pool.offer(proxy, []);
    this.#lookups.proxyDown(proxy);
  };

  async stop(): Promise<void> {
    this.#clock.stop();
    await this.#announcement?.stop();
  }

  #hear(proxy: string, message: ProxyToArbiter): void {
    const { offers, left, endings, requests, mail, query, divided, lookupAnswers, arrived } = message;
    for (const id of arrived) this.#routes.note(id, proxy);
    if (divided) this.#lookups.noteDivided(proxy);
    for (const answer of lookupAnswers) this.#lookups.answer(proxy, answer);
    if (offers) this.#pool.offer(proxy, offers.list);
    for (const id of left) this.#try(this.#assigner.left(id));
    for (const ending of endings) this.#try(this.#assigner.end(ending));
    for (const request of requests) void this.#request(proxy, request);
    for (const letter of mail)
      this.#outboxes.writeInTurn(this.#routes.find(letter.duty, letter.to), (next) => next.mail.push(letter));
    if (query) this.#try(this.#query(proxy, query));
  }

  async #query(proxy: string, { ticket, ids, leaseMs, changed }: DutyQuery): Promise<void> {
    const reviews = changed.map((id) => this.#assigner.review(id));
    const unchecked = reviews.length > 0 && (await Promise.all(reviews)).includes(false);
    const duties = await this.#assigner.query(ids, leaseMs);
    // Behind the news that waits, or the proxy would take a duty that a review has just ended for lost.
    this.#outboxes.sendList(proxy, { ticket, duties, unchecked });
  }

  async #request(proxy: string, request: DutyRequest): Promise<void> {
    this.#routes.note(request.parties[0], proxy);
    const work = this.#pending++ < MAX_PENDING ? this.#assigner.request(request) : undefined;
    const answer = (await work?.catch(ignoreOutage)) ?? { arbiter: '', code: 'unavailable' };
    this.#pending--;
    this.#requests[(answer.code || 'given') as 'given']++;
    this.#outboxes.writeInTurn([proxy], ({ answers }) => answers.push({ duty: request.duty, ...answer }));
  }

  /** What fails here is made good later: a lease runs out, or a proxy finds a duty still there and asks again. */
  #try(work: Promise<void>): void {
    work.catch((error: unknown) => {
      ignoreOutage(error);
      this.#sweepFromMs = this.#clock.nowMs() + SETTLE_MS;
    });
  }

  #tell(news: DutyNews, from: Origin, replaced?: string): void {
    const members = [news.arbiter, ...news.parties, ...(replaced ? [replaced] : [])];
    this.#outboxes.writeInTurn(this.#routes.find(news.duty, members), (next) => next.news.push(news));
    if (news.reason || news.revision > 1) this.#changes[(news.reason || 'replaced') as 'replaced']++;
    const to = this.#pool.entries.get(news.arbiter);
    if (to && !news.reason && this.#given.length < MAX_SHOWN)
      this.#given.push({ from: inUnits(from), to: inUnits(to), atMs: this.#clock.nowMs() });
  }

  #survey(): void {
    this.#calls = this.#pool.survey();
    const { site } = this.#pool;
    const status = { site: site && { x: site.x, y: site.y, weight: 0 }, calls: this.#calls };
    this.#outboxes.write(this.#dueStatus(), (next) => Object.assign(next, { status }));
    this.#given = this.#given.filter(({ atMs }) => this.#clock.nowMs() - atMs < SHOWN_MS);
    if (!this.announced) this.#sweepFromMs = this.#clock.nowMs() + SETTLE_MS;
    this.#try(this.#assigner.sweep(this.#clock.nowMs() >= this.#sweepFromMs));
  }

  #dueStatus(): string[] {
    const { proxies } = this.#outboxes;
    const turns = Math.ceil(proxies.length / DISTANT_PER_SURVEY);
    const turn = this.#surveys++ % Math.max(1, turns);
    return proxies.filter((proxy, index) => index % turns === turn || this.#pool.concerns(proxy));
  }

  #forMap(): ArbiterReport['load'] {
    const servers = [...this.#pool.entries.values()].filter(({ roaming, own }) => roaming && own).slice(0, MAX_SHOWN);
    return {
      servers: servers.map((server) => ({ ...inUnits(server), id: server.id, free: freeOf(server) })),
      calls: this.#calls.map(inUnits),
      duties: this.#given.map(({ from, to }) => [from, to]),
    };
  }
}
