import { connectGateway, type Gateway, type GatewayAvatar, type KiwanoError } from '@kiwano/client';
import { limitsOf, type WorldSettings } from '@kiwano/protocol';
import type { Log, Settings } from '@kiwano/runtime/pure';
import type { BehaviorRunner } from '../simulation/behavior-runner.ts';
import type { Players } from '../simulation/players.ts';
import { X, Y } from '../simulation/records.ts';

/** An actor's avatar has this before its number. */
export const ACTOR_PREFIX = 'actor:';

/** An actor leaves the world only this much farther out than it enters, so that none blinks. */
export const STAY_REACH = 1.25;

const RETRY_MS = 2000;
const WARN_EVERY_MS = 60_000;

/** An actor near a player. `gap` is the distance to the nearest. */
export interface Appearance {
  id: number;
  x: number;
  y: number;
  gap: number;
  state: unknown;
}

const nearest = <Item extends { gap: number }>(items: Item[], limit: number): Item[] =>
  items.sort((a, b) => a.gap - b.gap).slice(0, limit);

/** By the worker that carries each. That goes by the id, so an avatar keeps its connection from leaf to leaf. */
export function appearancesOf(
  runner: BehaviorRunner,
  actors: Float64Array,
  players: Players,
  workers: number,
  settings: Settings,
): Appearance[][] {
  const near: { at: number; gap: number }[][] = Array.from({ length: workers }, () => []);
  for (let at = 0; players.any && at < actors.length; at += runner.records.stride) {
    let gap = Infinity;
    for (const { x, y } of players.within(actors[at + X], actors[at + Y], STAY_REACH * settings.actorReach))
      gap = Math.min(gap, Math.hypot(x - actors[at + X], y - actors[at + Y]));
    if (gap < Infinity) near[actors[at] % workers].push({ at, gap });
  }
  return near.map((list) =>
    nearest(list, settings.maxActorAvatars).map(({ at, gap }) => ({
      id: actors[at],
      x: actors[at + X],
      y: actors[at + Y],
      gap,
      state: runner.show(actors, at),
    })),
  );
}

/** The actors that this worker has in the world, as avatars on one gateway. It connects when the first is wanted. */
export class ActorAvatars {
  readonly #runner: BehaviorRunner;
  readonly #settings: Settings;
  readonly #log: Log;
  /** `avatar` is absent while it is joining. */
  readonly #members = new Map<number, { avatar?: GatewayAvatar; shown: string; x: number; y: number }>();
  /** Those that the world has removed, and when each may come back. */
  readonly #taken = new Map<number, number>();
  #gateway: Gateway | undefined;
  #busyUntilMs = 0;
  /** When each error code was last logged. Messages name their actor, so no two are alike. */
  readonly #warnedAtMs = new Map<string, number>();
  #stopped = false;

  constructor(runner: BehaviorRunner, settings: Settings, log: Log) {
    this.#runner = runner;
    this.#settings = settings;
    this.#log = log;
  }

  get size(): number {
    return this.#members.size;
  }

  /** Throws `BehaviorError`. */
  become(appearances: Appearance[]): void {
    const wanted = new Map(nearest(appearances, this.#settings.maxActorAvatars).map((each) => [each.id, each]));
    for (const [id, { avatar }] of this.#members) {
      if (wanted.has(id)) continue;
      this.#members.delete(id);
      void avatar?.leave();
    }
    for (const [id, untilMs] of this.#taken) if (performance.now() >= untilMs) this.#taken.delete(id);
    const limits = this.#gateway && limitsOf(this.#gateway.world as WorldSettings);
    for (const appearance of wanted.values()) {
      const { id, x, y, gap, state } = appearance;
      const member = this.#members.get(id);
      const shown = JSON.stringify(state);
      if (limits && shown !== member?.shown) this.#runner.checkShown(id, state, limits);
      const wantsIn = !member && gap <= this.#settings.actorReach && !this.#taken.has(id);
      if (wantsIn && performance.now() >= this.#busyUntilMs) void this.#bringIn(appearance);
      if (!member?.avatar) continue;
      if (x !== member.x || y !== member.y) member.avatar.move({ x, y });
      if (shown !== member.shown) member.avatar.setState(state);
      Object.assign(member, { x, y, shown });
    }
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await this.#gateway?.close();
  }

  async #bringIn({ id, x, y, state }: Appearance): Promise<void> {
    if (!this.#gateway) return this.#connect();
    const member: { avatar?: GatewayAvatar; shown: string; x: number; y: number } = {
      shown: JSON.stringify(state),
      x,
      y,
    };
    this.#members.set(id, member);
    member.avatar = await this.#gateway
      .join({ id: ACTOR_PREFIX + id, x, y, state, space: this.#settings.actorSpace, fields: { background: true } })
      .catch((error: KiwanoError) => this.#complain(error));
    if (this.#members.get(id) !== member) void member.avatar?.leave();
    else if (!member.avatar) this.#members.delete(id);
  }

  async #connect(): Promise<void> {
    const { worldUrl, apiKey = '' } = this.#settings;
    if (!worldUrl || this.#stopped) return;
    this.#busyUntilMs = Infinity;
    const gateway = await connectGateway(worldUrl, { token: apiKey }).catch((error: KiwanoError) =>
      this.#complain(error),
    );
    if (!gateway) return;
    if (this.#stopped) return gateway.close();
    [this.#gateway, this.#busyUntilMs] = [gateway, 0];
    gateway.on('remove', ({ avatar }) => {
      const id = Number(avatar.id.slice(ACTOR_PREFIX.length));
      if (this.#members.get(id)?.avatar !== avatar) return;
      this.#members.delete(id);
      // Workers that are cut off from each other would take it back in turns.
      this.#taken.set(id, performance.now() + RETRY_MS);
    });
    gateway.on('close', () => {
      this.#gateway = undefined;
      this.#members.clear();
    });
  }

  #complain({ code, message }: KiwanoError): undefined {
    const nowMs = performance.now();
    this.#busyUntilMs = nowMs + RETRY_MS;
    if (this.#stopped || nowMs - (this.#warnedAtMs.get(code) ?? -Infinity) < WARN_EVERY_MS) return;
    this.#warnedAtMs.set(code, nowMs);
    this.#log.warn(`actors cannot enter the world: ${message}`);
  }
}
