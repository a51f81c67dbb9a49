import { delay } from '@kiwano/runtime/pure';
import type { Fleet } from './fleet.ts';
import type { Process } from './process.ts';

/** What the rules refuse: this height, this state, a message of this data, this object and this space. */
export const CONTRABAND = { z: -1, state: -1, data: -1, object: 'contraband', space: 'room of the guards' };

/** An avatar's `private`. The `join` hook numbers the visits, and each hit adds its number. */
export interface Score {
  visit: number;
  hits: number[];
}

/** The rules of a small game, which also note what they were run for. */
export class GameRules {
  /** The numbers of the visits whose `leave` hook has run. */
  readonly ended = new Set<number>();
  readonly #fleet: Fleet;
  readonly #hits = new Set<number>();

  constructor(fleet: Fleet) {
    this.#fleet = fleet;
  }

  /** The hooks as one proxy runs them. Some take a while, as if they asked a database. */
  on({ clock }: Process) {
    const fleet = this.#fleet;
    const { dice } = fleet;
    const pause = (mostMs: number) => dice.chance(0.3) && delay(clock, dice.between(0, mostMs));
    const hit = async (avatar, number: number) => {
      if (this.#hits.has(number)) fleet.fail(`the hook of hit ${number} ran twice`);
      this.#hits.add(number);
      await pause(300);
      const { visit, hits }: Score = avatar.private;
      avatar.update({ trusted: hits.length + 1, private: { visit, hits: [...hits, number] } });
      avatar.emit('hit', number);
      return visit;
    };
    return {
      async join(avatar) {
        await pause(40);
        avatar.update({ trusted: 0, private: { visit: fleet.nextNumber(), hits: [] } });
        avatar.emit('spawn', fleet.nextNumber());
        return avatar.z !== CONTRABAND.z && avatar.state !== CONTRABAND.state;
      },
      async travel(_, { space }) {
        await pause(40);
        return space !== CONTRABAND.space;
      },
      move: (_, { z }) => z !== CONTRABAND.z,
      state: (_, state) => state !== CONTRABAND.state,
      send: (_, { data }) => data !== CONTRABAND.data,
      object: (_, { id }) => id !== CONTRABAND.object,
      input: (avatar, to) => avatar.move(to),
      calls: {
        stumble: hit,
        shoot: (_, { target, number }, world) => world.ask(target, 'hit', number),
        look: async (avatar, agoMs) => (await avatar.neighbors({ agoMs })).map(({ id }) => id),
      },
      asks: { hit },
      leave: ({ id, private: { visit } }) => {
        // A proxy that cannot ask the registry has to guess whether its avatar was resumed elsewhere.
        if (fleet.registryFailed) return;
        if (this.ended.has(visit)) fleet.fail(`the leave hook ran twice for a visit of ${id}`);
        this.ended.add(visit);
      },
    };
  }
}
