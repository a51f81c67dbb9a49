import { HttpError } from '@kiwano/allocator-core';
import type { Fields } from '@kiwano/protocol';
import { patch } from '../../packages/features/src/admin/api/commands.ts';
import type { Fleet } from './fleet.ts';
import { GROUPS, type Identity } from './identity.ts';
import type { Login } from './login.ts';
import type { Population } from './population.ts';
import type { Patch } from './visit.ts';

/** The game's backend, which changes the server's fields of avatars while they play, one change at a time for each. */
export class Patches {
  readonly #fleet: Fleet;
  readonly #population: Population;
  /** With the gateway's login, if the change went that way. */
  readonly #underWay = new Map<Identity, Login | undefined>();
  /** Half of the changes are theirs, so that one change often follows or undoes another. */
  #favorites: Identity[] | undefined;

  constructor(fleet: Fleet, population: Population) {
    this.#fleet = fleet;
    this.#population = population;
  }

  get pending() {
    return [...this.#underWay.keys()].some((identity) => this.#isBusy(identity));
  }

  act() {
    const { dice } = this.#fleet;
    const { identities } = this.#population;
    this.#favorites ??= [dice.pick(identities), dice.pick(identities)];
    const identity = dice.pick(dice.chance(0.5) ? this.#favorites : identities);
    const { login } = identity;
    if (!login || this.#isBusy(identity)) return;
    const change = { fields: this.draw(identity), endMs: Infinity };
    login.visit.mayGet(change);
    if (login.onGateway && this.#population.active.includes(login) && dice.chance(0.7)) this.#onGateway(login, change);
    else void this.#byApi(identity, change);
  }

  /** Blocks are mostly of avatars in view, or they would seldom hide anything. */
  draw({ login }: Identity): Fields {
    const fleet = this.#fleet;
    const { dice } = fleet;
    const some = (names: Iterable<string>, most: number) => {
      const all = [...names];
      return all.filter(() => dice.chance(Math.min(0.5, most / all.length)));
    };
    const choices = [
      () => ({
        blocked: [...new Set([...some(login?.socket.view.keys() ?? [], 4), ...some(fleet.identities.keys(), 2)])],
      }),
      () => ({ visibleTo: dice.chance(0.3) ? null : some(GROUPS, 1) }),
      () => ({ groups: some(GROUPS, 1) }),
      () => ({ pinned: some(fleet.identities.keys(), 3) }),
      () => ({ background: dice.chance(0.6) }),
      // In a world with rules, these two are theirs.
      ...(fleet.rules
        ? []
        : [() => ({ trusted: dice.chance(0.1) ? null : fleet.nextNumber(), private: fleet.nextNumber() })]),
    ];
    return { ...dice.pick(choices)(), ...(dice.chance(0.4) ? dice.pick(choices.slice(0, 3))() : undefined) };
  }

  #isBusy(identity: Identity) {
    return this.#underWay.has(identity) && (this.#underWay.get(identity)?.online ?? true);
  }

  #onGateway(login: Login, change: Patch) {
    const { identity } = login;
    this.#underWay.set(identity, login);
    // Until it is answered, its proxy may yet store it.
    change.failed = true;
    login.request({ type: 'patch', fields: change.fields }, ({ type }) => {
      if (this.#underWay.get(identity) !== login) return;
      this.#underWay.delete(identity);
      Object.assign(change, { endMs: this.#fleet.time.nowMs, failed: false });
      if (type === 'ack' && identity.lastTry === login) login.visit.acknowledge(change);
    });
  }

  async #byApi(identity: Identity, change: Patch) {
    const fleet = this.#fleet;
    const { id, visit, tries, patches } = identity;
    const firstTry = tries.length - 1;
    patches.push(change);
    // The API may find an avatar that has been replaced, and does not know it yet.
    for (const older of new Set(tries.map((tried) => tried.visit))) if (older !== visit) older?.mayGet(change);
    this.#underWay.set(identity, undefined);
    await patch(fleet.allocator.shards, id, change.fields).catch((error) => {
      if (!(error instanceof HttpError)) throw error;
      change.failed = true;
    });
    this.#underWay.delete(identity);
    change.endMs = fleet.time.nowMs;
    // After a fresh join, or one without an answer, the change may be another visit's.
    if (!change.failed && tries.slice(firstTry).every((tried) => tried.visit === visit)) visit.acknowledge(change);
  }
}
