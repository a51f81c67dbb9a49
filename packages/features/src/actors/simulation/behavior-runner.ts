import { checkState, LIMITS, type Limits, WIDEST_LIMITS } from '@kiwano/protocol';
import { type ActorState, type Behavior, BehaviorError, type Player, type Stage } from './behavior.ts';
import type { CellIndex } from './cell-index.ts';
import type { Players } from './players.ts';
import { mix, Records, X, Y } from './records.ts';
import { type Box, Terrain } from './terrain.ts';

export interface RunFacts {
  /** The behavior's name or file. */
  name: string;
  count: number;
  seed: number;
  regions: number;
}

function refusePromise(result: unknown): void {
  if (!(result instanceof Promise)) return;
  // A rejection that nobody handles would end the process.
  result.catch(() => {});
  throw new Error('it returned a promise, and must not be async');
}

/** One object serves every call. */
class SharedStage implements Stage {
  readonly count: number;
  readonly side: number;
  step = 0;
  players: readonly Player[] = [];
  /** The actor whose turn it is. */
  actor = 0;
  draws = 0;
  readonly #seed: number;

  constructor(count: number, side: number, seed: number) {
    [this.count, this.side, this.#seed] = [count, side, seed];
  }

  readonly random = (): number => mix(mix(mix(mix(this.#seed) + this.actor) + this.step) + this.draws++) / 2 ** 32;
}

/** Calls a behavior, and holds it to its contract. Whatever it throws or gets wrong comes out as a `BehaviorError`. */
export class BehaviorRunner {
  readonly records: Records;
  readonly terrain: Terrain;
  readonly sight: number;
  readonly #behavior: Behavior;
  readonly #name: string;
  readonly #stage: SharedStage;

  constructor(behavior: Behavior, { name, count, seed, regions }: RunFacts) {
    this.#behavior = behavior;
    this.#name = name;
    this.sight = behavior.sight;
    this.records = new Records(behavior.fields);
    const side = this.#guarded('side', () => {
      const given = behavior.side(count);
      refusePromise(given);
      if (!Number.isFinite(given) || given <= 0 || given > LIMITS.coordinate) throw new Error(`it returned ${given}`);
      return given;
    });
    this.terrain = new Terrain({ side, sight: this.sight, regions });
    this.#stage = new SharedStage(count, side, seed);
  }

  spawn(): Float64Array {
    const [stage, { stride }] = [this.#stage, this.records];
    const actors = new Float64Array(stage.count * stride);
    Object.assign(stage, { step: 0, players: [] });
    this.#guarded('spawn', () => {
      for (let id = 0; id < stage.count; id++) {
        [stage.actor, stage.draws] = [id, 0];
        this.#store(this.#behavior.spawn(id, stage), actors, id * stride);
      }
    });
    return actors;
  }

  /** Steps the actors in one row of a box into `out` from `at` on, and returns where they end. */
  stepRow(
    index: CellIndex,
    box: Box,
    row: number,
    step: number,
    players: Players,
    out: Float64Array,
    at: number,
  ): number {
    const [stage, behavior, { stride, read }, { cells }] = [this.#stage, this.#behavior, this.records, this.terrain];
    const { numbers, starts } = index;
    let to = at;
    stage.step = step;
    this.#guarded('step', () => {
      for (let column = box[0]; column < box[2]; column++)
        for (let own = starts[row * cells + column]; own < starts[row * cells + column + 1]; own++, to += stride) {
          // Its own copy, which it may change and return.
          const actor = read(numbers, own * stride);
          stage.actor = actor.id;
          stage.draws = 0;
          stage.players = players.within(actor.x, actor.y, this.sight);
          this.#store(behavior.step(actor, index.near(own, column, row, this.sight), stage), out, to);
        }
    });
    return to;
  }

  show(actors: Float64Array, at: number): unknown {
    this.#stage.actor = actors[at];
    return this.#guarded('show', () => {
      const state = this.#behavior.show?.(this.records.read(actors, at)) ?? null;
      refusePromise(state);
      this.checkShown(actors[at], state, WIDEST_LIMITS);
      return state;
    });
  }

  /** Throws unless a world with these limits takes what `show` returned. */
  checkShown(id: number, state: unknown, limits: Limits): void {
    const problem = checkState(state, limits);
    if (!problem) return;
    this.#stage.actor = id;
    throw this.#blame('show', new Error(`what it returned ${problem}`));
  }

  #store(state: ActorState, out: Float64Array, at: number): void {
    if (typeof state !== 'object' || state === null) throw new Error(`it returned ${state}, and no state`);
    if (!this.records.write(state, out, at)) {
      refusePromise(state);
      const name = this.records.names.slice(1).find((field) => !Number.isFinite(state[field])) as string;
      const given = typeof state[name] === 'string' ? 'a string' : String(state[name]);
      throw new Error(`it returned ${given} as ${name}, which must be a finite number`);
    }
    const half = this.terrain.side / 2;
    out[at] = this.#stage.actor;
    out[at + X] = Math.max(-half, Math.min(out[at + X], half));
    out[at + Y] = Math.max(-half, Math.min(out[at + Y], half));
  }

  #guarded<Result>(call: string, work: () => Result): Result {
    try {
      return work();
    } catch (cause) {
      throw cause instanceof BehaviorError ? cause : this.#blame(call, cause);
    }
  }

  #blame(call: string, cause: unknown): BehaviorError {
    const where = call === 'side' ? '' : ` for actor ${this.#stage.actor} at step ${this.#stage.step}`;
    const why = cause instanceof Error ? cause.message : String(cause);
    return new BehaviorError(`the behavior ${this.#name} failed in ${call}()${where}: ${why}`, { cause });
  }
}
