import { type Relocate, replyRecord } from '@kiwano/protocol';
import { type Clock, delay, type Timer } from '@kiwano/runtime/pure';
import type { ProxyCounts } from '../counts.ts';
import type { MessageGate, Origin } from '../delivery/origin.ts';
import type { ProxyFeature } from '../feature.ts';
import type { OwnNews } from '../player/own-news.ts';
import type { Leaving, Player } from '../player/player.ts';
import type { Players } from '../player/players.ts';
import type { Travels } from '../player/travels.ts';
import type { Sessions } from '../session/sessions.ts';
import { type Relocation, standbyKeyOf } from './relocation.ts';

/** For the client to ask the allocator, and to open its new connection. */
const OPEN_LIMIT_MS = 8000;
/** For a round trip to the client, and for its switch. */
const ANSWER_LIMIT_MS = 3000;
/** The wait for a moment at which none of the client's slow requests is running. */
const LULL_LIMIT_MS = 2000;
/** A client that has paused sends nothing, not even its moves. */
const FINISH_LIMIT_MS = 1000;
const POLL_MS = 10;
/** A claim that was made for a switch can take this long to show, after the switch was given up. */
const DOUBT_MS = 10_000;

/** The senders that the note can name, and the messages that can wait for a switch. With more, the client stays. */
const MAX_SOURCES = 4096;
const MAX_HELD = 8192;

const decoder = new TextDecoder();

export interface DepartureParts {
  id: string;
  clock: Clock;
  counts: ProxyCounts;
  sessions: Sessions;
  players: Players;
  travels: Travels;
  ownNews: OwnNews;
  features: readonly ProxyFeature[];
}

/**
 * `opening`: the client looks for another proxy. `overlapping`: shards learn to send its messages to both proxies.
 * `pausing`: it has been told to stop sending. `finishing`: it has, and its requests are being answered.
 * `switching`: it gets no more messages here, and the new proxy may claim the avatar.
 */
type Stage = 'opening' | 'overlapping' | 'pausing' | 'finishing' | 'switching' | 'over';

/** The old proxy's part in one attempt to move a client. Whatever goes wrong, the client stays and misses nothing. */
export class Departure implements Leaving, MessageGate {
  /** Whether the client has found a proxy. */
  found = false;
  readonly #parts: DepartureParts;
  readonly #player: Player;
  /** The new proxy reads these when the client opens its connection, and would miss a later change. */
  readonly #terms: unknown[];
  readonly #progress = new Map<string, Origin>();
  readonly #held: (() => void)[] = [];
  #stage: Stage = 'opening';
  #timer: Timer | undefined;
  #to = '';
  #confirmedRequests = 0;
  #left: Omit<Relocation, 'pose' | 'state'> | undefined;

  constructor(parts: DepartureParts, player: Player, draining: boolean) {
    this.#parts = parts;
    this.#player = player;
    this.#terms = this.#termsNow();
    player.departure = player.session.gate = this;
    this.#enter('opening', OPEN_LIMIT_MS);
    this.#tell({ step: 'open', draining: draining || undefined });
  }

  get paused(): boolean {
    return this.#stage === 'finishing' || this.#stage === 'switching';
  }

  get note(): Relocation | undefined {
    const { pose, session } = this.#player;
    return this.#left && { ...this.#left, pose, state: decoder.decode(session.state) };
  }

  hear({ step, proxy }: Relocate): void {
    if (step === 'stay') this.cancel();
    else if (step === 'ready' && this.#stage === 'opening' && proxy) void this.#overlap(proxy);
    else if (step === 'pause' && this.#stage === 'pausing') void this.#finish();
  }

  pass(origin: Origin, give: () => void): void {
    if (this.#stage === 'switching') {
      if (this.#held.length < MAX_HELD) this.#held.push(give);
      return;
    }
    if (this.#progress.size <= MAX_SOURCES) this.#progress.set(origin.source, origin);
    give();
  }

  cancel(): void {
    if (this.#stage === 'over') return;
    const { clock, counts, players, sessions } = this.#parts;
    const player = this.#player;
    const { session } = player;
    const switching = this.#stage === 'switching';
    this.#enter('over');
    player.departure = session.gate = undefined;
    if (session.leaving) return;
    if (switching && !players.claims.holds(player.id, session.connection)) return void sessions.replace(session);
    counts.relocations.stayed++;
    if (this.found) session.setTraits({ standby: undefined });
    this.#tell({ step: 'stay' });
    for (const give of this.#held) give();
    if (switching) clock.after(DOUBT_MS, () => (session.mayBeRelocated &&= player.departure?.paused === true));
  }

  async #overlap(proxy: string): Promise<void> {
    const { clock, sessions } = this.#parts;
    const { session, resume } = this.#player;
    const { patienceMs } = sessions.time;
    this.found = true;
    this.#to = proxy;
    this.#enter('overlapping', 2 * patienceMs + LULL_LIMIT_MS);
    session.setTraits({ standby: { proxy, session: standbyKeyOf(resume) } });
    await this.#confirm();
    // By then every copy of the avatar has the address, and what was sent without it has been delivered.
    const collectingMs = clock.nowMs() + patienceMs / 2;
    await delay(clock, patienceMs);
    const lullMs = clock.nowMs() + LULL_LIMIT_MS;
    // A message that still waits for its fence may be from before the new proxy began to collect.
    const owesMail = (): boolean => sessions.mailer.holdsSince(session, collectingMs);
    while (this.#stage === 'overlapping' && (owesMail() || this.#awaitsFeature()) && clock.nowMs() < lullMs)
      await delay(clock, POLL_MS);
    if (this.#stage !== 'overlapping') return;
    if (owesMail() || !this.#mayGo()) return this.cancel();
    this.#enter('pausing', ANSWER_LIMIT_MS);
    this.#tell({ step: 'pause' });
  }

  async #finish(): Promise<void> {
    const { id, clock, sessions, players, features } = this.#parts;
    const player = this.#player;
    const { session } = player;
    this.#enter('finishing', FINISH_LIMIT_MS);
    if (player.hostRequests !== this.#confirmedRequests) await this.#confirm();
    while (this.#stage === 'finishing' && !this.#isIdle()) await delay(clock, POLL_MS);
    if (this.#stage !== 'finishing') return;
    if (!this.#mayGo() || !session.host) return this.cancel();

    // A last move must reach the host ahead of the new proxy's insert, which would otherwise look like a jump.
    sessions.sendInputs();
    const from = { proxy: id, session: session.key };
    const { host, lastInput } = session;
    const left = { to: this.#to, from, host: host.id, lastInput, progress: [...this.#progress.values()] };
    for (const feature of features) feature.relocating?.(player, left);
    this.#left = left;
    this.#enter('switching', ANSWER_LIMIT_MS);
    const saved = await players.save(player);
    if (player.departure !== this) return;
    if (!saved) return this.cancel();
    session.mayBeRelocated = true;
    this.#tell({ step: 'switch' });
  }

  /** Resolves when the host has answered every request so far. */
  async #confirm(): Promise<void> {
    const { session, hostRequests } = this.#player;
    await session.backlogSent();
    await session.traitsConfirmed();
    this.#confirmedRequests = hostRequests;
  }

  #awaitsFeature(): boolean {
    return this.#parts.features.some((feature) => feature.isBusyWith?.(this.#player));
  }

  #isIdle(): boolean {
    const { travels, ownNews } = this.#parts;
    const player = this.#player;
    const { host, lastFrame, travelsUnderWay } = player.session;
    const settled = !!host && lastFrame > 0 && travelsUnderWay === 0;
    return settled && !travels.isUnderWay(player) && !ownNews.isDue(player) && !this.#awaitsFeature();
  }

  /** A client that has paused cannot confirm a teleport. */
  #mayGo(): boolean {
    const { session, teleport } = this.#player;
    return (
      session.delivery?.generation !== undefined &&
      this.#progress.size <= MAX_SOURCES &&
      !(this.paused && teleport && this.#parts.clock.nowMs() < teleport.untilMs) &&
      this.#termsNow().every((term, index) => term === this.#terms[index])
    );
  }

  #termsNow(): unknown[] {
    const { groups, pass, session } = this.#player;
    return [groups, pass, session.space];
  }

  #enter(stage: Stage, limitMs?: number): void {
    this.#stage = stage;
    this.#timer?.cancel();
    if (limitMs) this.#timer = this.#parts.clock.after(limitMs, () => this.cancel());
  }

  /** Behind what waits, and without waiting for the tick. */
  #tell(step: Omit<Relocate, 'type'>): void {
    const { delivery } = this.#player.session;
    delivery?.flush();
    delivery?.outlet.write(replyRecord({ type: 'relocate', ...step }));
  }
}
