import { type ClientMessage, CloseCode, type Pose, type Refusal, type WorldSettings } from '@kiwano/protocol';
import {
  type Arrival,
  type Entry,
  type LeaveReason,
  Player,
  type ProxyContext,
  type ProxyFeature,
  type Rejection,
  type Requester,
} from '@kiwano/proxy-core';
import { serverApi } from '@kiwano/server';
import { FromProxy, FromShard } from '../messages.pb.ts';
import { Asks } from './asks.ts';
import { askBackend, type PostToBackend } from './backend.ts';
import { HookRunner } from './hook-runner.ts';
import { HOOK_OF, hookValue, publicPose, type Vetted } from './hook-values.ts';
import { MoveHook, REMOVED } from './move-hook.ts';
import type { RuleAvatar } from './rule-avatar.ts';
import { type Game, NO_INPUT, noHook, RuleRequests } from './rule-requests.ts';
import { type Ruled, RuledAvatars, underRules } from './ruled-avatars.ts';
import type { Hooks } from './rules.ts';
import { ViewRequests } from './view-requests.ts';

/** What the rules reach outside the proxy. The fault simulator has none of it. */
export interface Outside {
  backend?: PostToBackend;
  serverApi?: Parameters<typeof serverApi>[0];
  stop?(): Promise<void>;
}

/** The part of a proxy that has no rules. */
export const NO_RULES: ProxyFeature = { requests: { input: () => NO_INPUT, call: ({ name }) => noHook('call', name) } };

/** Runs the game's hooks at the points of an avatar's life where they decide. */
export class ProxyRules implements ProxyFeature {
  readonly world: Partial<WorldSettings>;
  readonly runner: HookRunner;
  readonly requests: ProxyFeature['requests'] = {
    input: (message, requester) => {
      const ruled = this.#ruledOf(requester);
      return ruled ? this.#requests.input(ruled, requester as Player, message) : NO_INPUT;
    },
    call: (message, requester) => {
      const ruled = this.#ruledOf(requester);
      return ruled ? this.#requests.call(ruled, requester as Player, message) : noHook('call', message.name);
    },
  };
  readonly #core: ProxyContext;
  readonly #outside: Outside;
  readonly #game: Game;
  readonly #avatars: RuledAvatars;
  readonly #requests: RuleRequests;
  readonly #asks: Asks;
  readonly #viewRequests: ViewRequests;
  /** By id, the avatars whose `leave` hook has yet to end. */
  readonly #ending = new Map<string, Promise<unknown>>();
  /** The `leave` hooks that have not ended. A proxy waits for them before it exits. */
  readonly #leaving = new Set<Promise<void>>();

  constructor(core: ProxyContext, hooks: Hooks, outside: Outside = {}) {
    const { backend, serverApi: send = () => Promise.reject(new Error('there is no server API here')) } = outside;
    this.#core = core;
    this.#outside = outside;
    this.world = { inputsPerSecond: core.settings.inputsPerSecond };
    this.runner = new HookRunner(core);
    this.#viewRequests = new ViewRequests(core);
    this.#avatars = new RuledAvatars({ ...core, viewRequests: this.#viewRequests });
    this.#asks = new Asks(core, (id, name, data) => this.#requests.ask(this.#avatars.find(id), name, data));
    const world = Object.freeze({ ...serverApi(send), ask: this.#asks.ask.bind(this.#asks) });
    this.#game = { hooks, world, runner: this.runner, backend };
    this.#requests = new RuleRequests(core, this.#game);
    if (backend) this.runner.expect(['backend.join', 'backend.call']);
    this.use(hooks);
  }

  /** Hooks that are running end as they began. */
  use(hooks: Hooks): void {
    this.#game.hooks = hooks;
    this.runner.expect(hooks.keys());
    for (const ruled of this.#avatars.all()) this.#setMoveHook(ruled);
  }

  prepare(entry: Entry): Promise<Rejection | undefined> | undefined {
    if (!underRules(entry)) return undefined;
    const { hooks, backend } = this.#game;
    entry.movesVetted ||= hooks.has('move');
    entry.stateVetted ||= hooks.has('state');
    return hooks.has('join') || backend ? this.#join(entry) : undefined;
  }

  joined(player: Player, arrival: Arrival): void {
    if (underRules(arrival.entry)) this.#setMoveHook(this.#avatars.add(player, arrival));
  }

  vet(player: Player, message: ClientMessage): Refusal | undefined {
    const { hooks, world, runner } = this.#game;
    const name = HOOK_OF[message.type as Vetted['type']];
    const hook = hooks.get(name);
    const ruled = hook && this.#avatars.find(player.id);
    if (!hook || !ruled) return undefined;

    const { avatar, subject } = ruled;
    const value = hookValue(message as Vetted, player.space, this.#core.settings.geometry);
    return runner.run(name, player.id, () => hook(avatar, value, world)) ?? (subject.gone ? REMOVED : undefined);
  }

  vetTravel(player: Player, space: string, pose: Pose): Promise<Refusal | undefined> | undefined {
    const { hooks, world, runner } = this.#game;
    const hook = hooks.get('travel');
    const ruled = this.#avatars.find(player.id);
    const to = { space, ...publicPose(pose, this.#core.settings.geometry) };
    return hook && ruled && runner.decide('travel', player.id, () => hook(ruled.avatar, to, world));
  }

  isBusyWith({ id }: Player): boolean {
    const ruled = this.#avatars.find(id);
    return !!ruled && ruled.runningCalls + ruled.runningAsks > 0;
  }

  left(player: Player, reason: LeaveReason): void {
    const leaving = this.#avatars
      .remove(player, reason, this.#game.hooks.has('leave'))
      .then((avatar) => avatar && this.#leave(avatar, reason))
      .finally(() => {
        this.#leaving.delete(leaving);
        if (this.#ending.get(player.id) === leaving) this.#ending.delete(player.id);
      });
    this.#ending.set(player.id, leaving);
    this.#leaving.add(leaving);
  }

  shardUp(id: string): void {
    this.#core.toShard(id, FromProxy, { body: { $case: 'keepHistory', value: true } });
  }

  /** Asks go on waiting, since their answers can come by way of another shard. */
  shardDown(id: string): void {
    this.#viewRequests.tickets.abandon(id);
  }

  fromShard(shard: string, payload: Uint8Array): void {
    const { body } = FromShard.decode(payload);
    if (body?.$case === 'view') this.#viewRequests.tickets.settle(body.value.ticket, body.value);
    else if (body?.$case === 'answer') this.#asks.tickets.settle(body.value.ticket, body.value);
    else if (body) void this.#asks.receive(shard, body.value);
  }

  async stop({ keepClaims }: { keepClaims: boolean }): Promise<void> {
    this.#asks.stop();
    this.#viewRequests.stop();
    const ending = keepClaims ? [] : Array.from(this.#avatars.all(), ({ avatar }) => this.#leave(avatar, 'lost'));
    await Promise.all([...ending, ...this.#leaving]);
    await this.#outside.stop?.();
  }

  #setMoveHook(ruled: Ruled): void {
    const game = this.#game;
    const { geometry } = this.#core.settings;
    ruled.subject.player.moveVetter = game.hooks.has('move') ? new MoveHook(game, geometry, ruled) : undefined;
  }

  #ruledOf(requester: Requester): Ruled | undefined {
    return requester instanceof Player ? this.#avatars.find(requester.id) : undefined;
  }

  async #join(entry: Entry): Promise<Rejection | undefined> {
    const { hooks, world, runner, backend } = this.#game;
    const { avatar, subject } = this.#avatars.begin(entry);
    // A game saves in `leave` and loads in `join`, so one who comes straight back must not overtake itself.
    if (this.#ending.has(avatar.id)) await this.#ending.get(avatar.id);
    const banned = await this.#core.players.checkBan(avatar.id);
    if (banned) return banned;
    const hook = hooks.get('join');
    const refusal =
      (backend && (await runner.decide('backend.join', avatar.id, () => askBackend(backend, avatar)))) ??
      (hook && (await runner.decide('join', avatar.id, () => hook(avatar, world))));
    subject.open = false;
    if (subject.kickReason !== undefined) return { close: CloseCode.kicked, reason: subject.kickReason };
    return refusal && { refusal };
  }

  async #leave(avatar: RuleAvatar, reason: LeaveReason): Promise<void> {
    const { hooks, world, runner } = this.#game;
    const hook = hooks.get('leave');
    if (hook) await runner.start('leave', avatar.id, () => hook(avatar, reason, world));
  }
}
