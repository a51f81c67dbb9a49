import { about, type ClientMessage, checkData, type Refusal } from '@kiwano/protocol';
import { NOT_SAVED, type Player, type ProxyContext } from '@kiwano/proxy-core';
import { delay } from '@kiwano/runtime/pure';
import { MAX_RUNNING_CALLS } from '../limits.ts';
import { askBackend, type PostToBackend, UNKNOWN_CALL } from './backend.ts';
import type { HookRunner, Outcome } from './hook-runner.ts';
import { fromText, toText } from './json.ts';
import type { Ruled } from './ruled-avatars.ts';
import type { Hooks } from './rules.ts';

type Message<Type> = Extract<ClientMessage, { type: Type }>;
type Parts = Pick<ProxyContext, 'limits' | 'clock' | 'players' | 'requests' | 'ownNews'>;

/** The game as it is now. A reload replaces its `hooks`. */
export interface Game {
  hooks: Hooks;
  readonly world: object;
  readonly runner: HookRunner;
  readonly backend: PostToBackend | undefined;
}

export const NO_INPUT: Refusal = { code: 'not_found', message: 'no rules take inputs from this avatar' };

export const noHook = (kind: 'call' | 'ask', name: string): Refusal => ({
  code: 'not_found',
  message: `the rules have no ${kind} ${JSON.stringify(name)} for this avatar`,
});

const TOO_MANY_CALLS: Refusal = {
  code: 'rate_limited',
  message: `${MAX_RUNNING_CALLS} calls wait for their results`,
  retryAfterMs: 100,
};

/** What only the rules can answer: inputs, calls and asks. */
export class RuleRequests {
  readonly #parts: Parts;
  readonly #game: Game;

  constructor(parts: Parts, game: Game) {
    this.#parts = parts;
    this.#game = game;
  }

  input(ruled: Ruled, player: Player, message: Message<'input'>): Refusal | undefined {
    const { clock, requests } = this.#parts;
    if (!this.#game.hooks.has('input')) return NO_INPUT;
    const waitMs = ruled.pace.take(clock.nowMs());
    if (waitMs === 0) return this.#applyInput(ruled, player, message);
    const applied = delay(clock, waitMs).then(() =>
      player.session.leaving ? undefined : this.#applyInput(ruled, player, message),
    );
    return requests.hold(player, message.ref, applied);
  }

  call(ruled: Ruled, player: Player, { name, data, ref }: Message<'call'>): Refusal | undefined {
    const { hooks, world, backend } = this.#game;
    const hook = hooks.get(`calls.${name}`);
    const refusal = player.limiter.spend(0) ?? (ruled.runningCalls === MAX_RUNNING_CALLS ? TOO_MANY_CALLS : undefined);
    if (refusal) return refusal;
    const running = hook
      ? this.#resultOf(ruled, `calls.${name}`, () => hook(ruled.avatar, data, world))
      : backend && this.#resultOf(ruled, 'backend.call', () => askBackend(backend, ruled.avatar, { name, data }));
    if (!running) return noHook('call', name);

    ruled.runningCalls++;
    void running.then((outcome) => {
      ruled.runningCalls--;
      if ('refusal' in outcome) player.refuse(outcome.refusal, ref);
      else if (outcome.value === UNKNOWN_CALL) player.refuse(noHook('call', name), ref);
      else player.acknowledge(ref, { result: outcome.value });
      // The client is waiting, so this does not wait for the tick's write.
      player.session.delivery?.flush();
    });
    return undefined;
  }

  /** Undefined if it must be asked again, as the avatar is about to be on another proxy. */
  async ask(ruled: Ruled | undefined, name: string, data: unknown): Promise<Outcome | undefined> {
    const { hooks, world } = this.#game;
    const hook = hooks.get(`asks.${name}`);
    if (!ruled || !hook) return { refusal: noHook('ask', name) };
    // A running call holds up the move, and may itself be waiting for this.
    if (ruled.subject.player.departure?.paused && ruled.runningCalls === 0) return undefined;
    ruled.runningAsks++;
    const outcome = await this.#resultOf(ruled, `asks.${name}`, () => hook(ruled.avatar, data, world));
    ruled.runningAsks--;
    return outcome;
  }

  /** The number counts for a refused input too, so that a client which predicts stops replaying it. */
  #applyInput(
    { avatar, subject }: Ruled,
    player: Player,
    { seq, data, time, ref }: Message<'input'>,
  ): Refusal | undefined {
    const { players, ownNews } = this.#parts;
    const { hooks, world, runner } = this.#game;
    player.note.seq = seq;
    ownNews.add(player, undefined, seq);
    players.noteMove(player);
    subject.inputTime = time;
    const refusal = runner.run('input', player.id, () => {
      const value = hooks.get('input')?.(avatar, data, world);
      return value === false ? undefined : value;
    });
    subject.inputTime = undefined;
    return refusal ?? player.acknowledge(ref);
  }

  /** A result is given only once the registry has the hook's updates, so what a client has been told is never lost. */
  async #resultOf({ avatar, subject }: Ruled, name: string, code: () => unknown): Promise<Outcome> {
    const { runner } = this.#game;
    const { updates } = subject;
    let outcome = await runner.start(name, avatar.id, code);
    if ('refusal' in outcome || outcome.value === UNKNOWN_CALL) return outcome;
    try {
      const problem =
        outcome.value === undefined ? undefined : about('its result', checkData(outcome.value, this.#parts.limits));
      if (problem) throw new TypeError(problem);
      outcome = { value: fromText(toText(outcome.value)) };
    } catch (error) {
      return { refusal: runner.fail(name, avatar.id, error) };
    }
    const kept = subject.updates === updates || (await subject.saved) || (await subject.hasEnded?.());
    return kept ? outcome : { refusal: NOT_SAVED };
  }
}
