import { type Call, freeOf } from '@kiwano/arbiters';
import type { Point } from '@kiwano/geometry';
import { fromSteps } from '@kiwano/protocol';
import {
  type Announcement,
  type ArbiterReport,
  type DutyLedger,
  ignoreOutage,
  keepAnnounced,
  type Registry,
} from '@kiwano/registry';
import { ARBITER_SERVICE, FleetSecurity, Links, type RpcServer, serve } from '@kiwano/rpc';
import { type DutyNews, type DutyRequest, Petition, Ruling } from '@kiwano/rpc/messages';
import {
  advertisedAddress,
  bindError,
  counterFrom,
  gaugeFrom,
  joinHostPort,
  newNodeId,
  type Role,
  type RoleContext,
} from '@kiwano/runtime';
import { Court } from './court.ts';
import { Pool } from './pool.ts';

const SURVEY_MS = 500;

/** After a start or an outage, the proxies get this long to renew their avatars' leases. */
const SETTLE_MS = 6000;

/** Past this, a request is answered `unavailable` at once. */
const MAX_PENDING = 16_384;

/** Of each kind, for the live map. */
const MAX_SHOWN = 64;
const SHOWN_MS = 5000;

type Context = RoleContext & { registry: Registry; duties: DutyLedger };

const inUnits = ({ x, y }: Point): Point => ({ x: fromSteps(Math.round(x)), y: fromSteps(Math.round(y)) });

/** One replica: wires the court to the proxies, the registry and the clock. */
class ArbiterService implements Role {
  readonly #id = newNodeId();
  readonly #pool: Pool;
  readonly #court: Court;
  readonly #links: Links<Petition, Ruling>;
  /** By proxy, what it gets at the end of this turn of the event loop. */
  readonly #outboxes = new Map<string, Ruling | undefined>();
  readonly #requests = { given: 0, no_arbiter: 0, limit_reached: 0, not_neighbor: 0, unavailable: 0 };
  readonly #changes = { replaced: 0, released: 0, expired: 0, party_left: 0, no_arbiter: 0 };
  readonly #timer = setInterval(() => this.#survey(), SURVEY_MS);
  #calls: Call[] = [];
  #given: { from: Point; to: Point; atMs: number }[] = [];
  #pending = 0;
  #sweepFromMs = performance.now() + SETTLE_MS;
  #server: RpcServer | undefined;
  #announcement: Announcement | undefined;

  constructor({ settings, metrics, duties }: Context) {
    this.#pool = new Pool(settings.geometry);
    this.#court = new Court(duties, this.#pool, settings.maxDutiesPerAvatar, (news, from) => this.#tell(news, from));
    this.#links = new Links({
      self: this.#id,
      method: ARBITER_SERVICE.arbiterLink,
      incoming: Petition,
      outgoing: Ruling,
      up: (proxy) => this.#outboxes.set(proxy, undefined),
      packet: (proxy, petition) => this.#hear(proxy, petition),
      down: (proxy) => {
        this.#outboxes.delete(proxy);
        this.#pool.offer(proxy, []);
      },
    });
    const own = (): number => [...this.#pool.entries.values()].filter(({ own }) => own).length;
    gaugeFrom(metrics, 'kiwano_arbiter_candidates', 'Those with capacity in its area', own);
    gaugeFrom(metrics, 'kiwano_arbiter_calls', 'Places in its area that call for help', () => this.#calls.length);
    counterFrom(metrics, 'kiwano_arbiter_requests_total', 'Requests for an arbiter', () => this.#requests, 'outcome');
    counterFrom(metrics, 'kiwano_arbiter_changes_total', 'Duties that moved on or ended', () => this.#changes, 'kind');
  }

  async start(context: Context): Promise<void> {
    const { settings, registry, log } = context;
    const handlers = { arbiterLink: this.#links.accept.bind(this.#links) };
    const bound = serve(
      joinHostPort(settings.host, settings.port),
      ARBITER_SERVICE,
      handlers,
      new FleetSecurity(context),
    );
    this.#server = await bound.catch(async (cause: unknown) => {
      await this.stop();
      throw bindError(cause, settings.host, settings.port);
    });
    const self = { id: this.#id, address: advertisedAddress(settings, this.#server.port), geometry: settings.geometry };
    this.#announcement = keepAnnounced(registry, 'arbiter', () => ({ ...self, ...this.#scene() }));
    log.info(self, 'arbiter listening');
  }

  ready(): boolean {
    return this.#announcement?.announced ?? false;
  }

  /** There is nothing to hand over: the proxies ask another replica for whatever is unanswered. */
  async stop(): Promise<void> {
    clearInterval(this.#timer);
    await this.#announcement?.stop();
    this.#links.stop();
    this.#server?.close();
  }

  #hear(proxy: string, { offers, left, endings, requests, mail, rollCall }: Petition): void {
    if (offers) this.#pool.offer(proxy, offers.list);
    for (const id of left) this.#try(this.#court.left(id));
    for (const ending of endings) this.#try(this.#court.end(ending));
    for (const request of requests) void this.#request(proxy, request);
    for (const letter of mail) for (const to of this.#outboxes.keys()) this.#outbox(to).mail.push(letter);
    if (!rollCall) return;
    const { ticket, ids, leaseMs } = rollCall;
    const answer = (duties: DutyNews[]): void =>
      this.#links.send(proxy, { ...emptyRuling(), roll: { ticket, duties } });
    this.#try(this.#court.rollCall(ids, leaseMs).then(answer));
  }

  async #request(proxy: string, request: DutyRequest): Promise<void> {
    const work = this.#pending++ < MAX_PENDING ? this.#court.request(request) : undefined;
    const answer = (await work?.catch(ignoreOutage)) ?? { arbiter: '', code: 'unavailable' };
    this.#pending--;
    this.#requests[(answer.code || 'given') as 'given']++;
    this.#outbox(proxy).answers.push({ duty: request.duty, ...answer });
  }

  /** What fails here is made good later: a lease runs out, or a proxy finds a duty still there and asks again. */
  #try(work: Promise<void>): void {
    work.catch((error: unknown) => {
      ignoreOutage(error);
      this.#sweepFromMs = performance.now() + SETTLE_MS;
    });
  }

  #tell(news: DutyNews, from: Point): void {
    for (const proxy of this.#outboxes.keys()) this.#outbox(proxy).news.push(news);
    if (news.reason || news.revision > 1) this.#changes[(news.reason || 'replaced') as 'replaced']++;
    const to = this.#pool.entries.get(news.arbiter);
    if (to && !news.reason && this.#given.length < MAX_SHOWN)
      this.#given.push({ from: inUnits(from), to: inUnits(to), atMs: performance.now() });
  }

  #outbox(proxy: string): Ruling {
    const waiting = this.#outboxes.get(proxy);
    if (waiting || !this.#outboxes.has(proxy)) return waiting ?? emptyRuling();
    const ruling = emptyRuling();
    this.#outboxes.set(proxy, ruling);
    setImmediate(() => {
      if (this.#outboxes.get(proxy) !== ruling) return;
      this.#outboxes.set(proxy, undefined);
      this.#links.send(proxy, ruling);
    });
    return ruling;
  }

  #survey(): void {
    this.#calls = this.#pool.survey();
    const { site } = this.#pool;
    const outlook = { site: site && { x: site.x, y: site.y, weight: 0 }, calls: this.#calls };
    for (const proxy of this.#outboxes.keys()) this.#outbox(proxy).outlook = outlook;
    this.#given = this.#given.filter(({ atMs }) => performance.now() - atMs < SHOWN_MS);
    if (!this.ready()) this.#sweepFromMs = performance.now() + SETTLE_MS;
    this.#try(this.#court.sweep(performance.now() >= this.#sweepFromMs));
  }

  #scene(): Pick<ArbiterReport, 'servers' | 'calls' | 'duties'> {
    const servers = [...this.#pool.entries.values()].filter(({ roaming, own }) => roaming && own).slice(0, MAX_SHOWN);
    return {
      servers: servers.map((server) => ({ ...inUnits(server), id: server.id, free: freeOf(server) })),
      calls: this.#calls.map(inUnits),
      duties: this.#given.map(({ from, to }) => [from, to]),
    };
  }
}

function emptyRuling(): Ruling {
  return { outlook: undefined, news: [], answers: [], mail: [], roll: undefined };
}

export async function startArbiter(context: Context): Promise<Role> {
  const service = new ArbiterService(context);
  await service.start(context);
  return service;
}
