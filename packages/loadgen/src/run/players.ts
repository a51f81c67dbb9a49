import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Avatar, connect, type KiwanoError } from '@kiwano/client';
import { type Position, publicPosition, toSteps } from '@kiwano/protocol';
import { type Client, RECONNECT_TIMEOUT_MS, type WorldAccess } from './client.ts';
import { CrowdError } from './crowd-error.ts';
import type { Gateways } from './gateways.ts';
import type { LatencyMeter } from './latency-meter.ts';
import type { ScriptTarget } from './script.ts';

/** Each has a socket, and one address has about 28,000 ports to reach another from. */
export const MAX_PLAYERS = 20_000;

/** More joins at once would only wait in the server's accept queue, with their timeouts running. */
const MAX_JOINING = 64;

/** Between a failed join and the next, with `onRetry`. */
const RETRY_MS = 1000;

interface Player {
  readonly id: string;
  /** Where the script last put it. */
  x: number;
  y: number;
  removed: boolean;
  avatar?: Client;
}

/** An avatar that is in the world, at the whole steps that the server makes of its position. */
export interface Present {
  id: string;
  x: number;
  y: number;
  avatar: Client;
}

/** A target on which each avatar is a client of the SDK, with a socket of its own unless there are gateways. */
export class Players implements ScriptTarget {
  joins = 0;
  moves = 0;
  /** How often the server sent each error code. */
  readonly errors: Record<string, number> = {};
  /** The first join that failed, or connection that was lost. */
  failure: CrowdError | undefined;
  /** With this, no join fails: it is reported here and repeated. Reconnecting then has no time limit either. */
  onRetry: ((error: KiwanoError) => void) | undefined;
  readonly #removal = new AbortController();
  readonly #access: WorldAccess;
  /** The key, once the world has asked for a token. Unasked, it would replace avatars whose ids are in use. */
  #token: string | undefined;
  readonly #latency: LatencyMeter | undefined;
  readonly #gateways: Gateways | undefined;
  readonly #players = new Map<string, Player>();
  /** In order of arrival. A player waits here at most once, so the script bounds it. */
  readonly #waiting = new Set<Player>();
  readonly #pending = new Set<Promise<void>>();
  #joining = 0;
  #bytesOfDeparted = 0;

  constructor(access: WorldAccess, latency?: LatencyMeter, gateways?: Gateways) {
    setMaxListeners(0, this.#removal.signal);
    this.#gateways = gateways;
    if (gateways)
      gateways.watcher = { error: (code) => this.#countError(code), lost: (who, ending) => this.#lose(who, ending) };
    this.#access = access;
    this.#latency = latency;
  }

  /** Whether a join or a leave is under way. */
  get busy(): boolean {
    return this.#pending.size > 0;
  }

  get bytesReceived(): number {
    return (
      this.#gateways?.bytesReceived ??
      this.present().reduce((sum, { avatar }) => sum + avatar.bytesReceived, this.#bytesOfDeparted)
    );
  }

  present(): Present[] {
    return [...this.#players.values()].flatMap(({ id, x, y, avatar }) =>
      avatar ? [{ id, x: toSteps(x), y: toSteps(y), avatar }] : [],
    );
  }

  place(id: string, x: number, y: number): void {
    const known = this.#players.get(id);
    if (known) {
      this.#move(known, x, y);
      return;
    }
    const player: Player = { id, x, y, removed: false };
    this.#players.set(id, player);
    this.#waiting.add(player);
    this.#admit();
  }

  remove(id: string): void {
    const player = this.#players.get(id);
    if (!player) return;
    this.#players.delete(id);
    player.removed = true;
    if (player.avatar) this.#track(this.#leave(player.avatar));
  }

  /** Resolves when no join or leave is under way. */
  async settled(): Promise<void> {
    while (this.busy) await Promise.all(this.#pending);
  }

  removeAll(): Promise<void> {
    this.#waiting.clear();
    this.#removal.abort();
    for (const id of this.#players.keys()) this.remove(id);
    return this.settled();
  }

  #move(player: Player, x: number, y: number): void {
    const still = toSteps(x) === toSteps(player.x) && toSteps(y) === toSteps(player.y);
    player.x = x;
    player.y = y;
    if (still || !player.avatar) return;
    this.#latency?.sent(player.id, toSteps(x), toSteps(y));
    player.avatar.move(publicPosition({ x, y }, this.#access.geometry));
    this.moves++;
  }

  #admit(): void {
    for (const player of this.#waiting) {
      if (this.#joining === MAX_JOINING || (this.failure && !this.onRetry)) return;
      this.#waiting.delete(player);
      this.#track(this.#join(player));
    }
  }

  async #join(player: Player): Promise<void> {
    const { id, x, y } = player;
    const at = publicPosition({ x, y }, this.#access.geometry);
    const space = this.#access.spaceOf?.(id);
    this.#joining++;
    const avatar = await (this.#gateways?.join(id, at, space) ?? this.#connect(id, at, space)).catch(
      (error: Error): undefined => {
        this.failure ??= new CrowdError(`${JSON.stringify(id)} could not join: ${error.message}`);
      },
    );
    this.#joining--;
    this.#admit();
    if (!avatar) return;
    this.joins++;
    if (player.removed) return this.#leave(avatar);
    if (!this.#gateways) this.#listen(player, avatar as Avatar);
    // The script may have moved it while it joined.
    const wanted = { ...player };
    Object.assign(player, { avatar, x, y });
    this.#move(player, wanted.x, wanted.y);
  }

  async #connect(id: string, at: Position, space: string | undefined): Promise<Client> {
    const { url, codec, apiKey } = this.#access;
    const { signal } = this.#removal;
    const limits = this.onRetry ? { signal } : { reconnectTimeoutMs: RECONNECT_TIMEOUT_MS };
    for (;;) {
      const token = this.#token;
      try {
        return await connect(url, { id, space, ...at, token, codec, ...limits });
      } catch (error) {
        if ((error as KiwanoError).code === 'unauthorized' && token !== apiKey) this.#token = apiKey;
        else if (!this.onRetry || signal.aborted) throw error;
        else {
          this.onRetry(error as KiwanoError);
          await sleep(RETRY_MS, undefined, { signal });
        }
      }
    }
  }

  #listen(player: Player, avatar: Avatar): void {
    if (this.#latency) avatar.on('move', this.#latency.onMove);
    avatar.on('error', ({ code }) => this.#countError(code));
    avatar.on('close', (ending) => {
      if (!player.removed) this.#lose(JSON.stringify(player.id), ending);
    });
  }

  #countError(code: string): void {
    this.errors[code] = (this.errors[code] ?? 0) + 1;
  }

  #lose(who: string, { code, reason }: { code: number; reason: string }): void {
    this.failure ??= new CrowdError(`${who} lost its connection (close code ${code}${reason ? `: ${reason}` : ''})`);
  }

  async #leave(avatar: Client): Promise<void> {
    this.#bytesOfDeparted += avatar.bytesReceived;
    await avatar.leave();
    this.#latency?.forget(avatar.id);
  }

  #track(work: Promise<void>): void {
    const tracked: Promise<void> = work.finally(() => this.#pending.delete(tracked));
    this.#pending.add(tracked);
  }
}
