import assert from 'node:assert/strict';
import type { Fleet } from './fleet.ts';
import { CONTRABAND, type Score } from './game-rules.ts';
import type { Login } from './login.ts';
import type { Population } from './population.ts';

/** Players who call the rules, and who try what the rules refuse. */
export class Game {
  readonly #fleet: Fleet;
  readonly #population: Population;
  /** By the number of a visit, the hits on it that a caller was told of. */
  readonly #acknowledged = new Map<number, number[]>();

  constructor(fleet: Fleet, population: Population) {
    this.#fleet = fleet;
    this.#population = population;
  }

  act() {
    const { dice } = this.#fleet;
    const { active } = this.#population;
    if (active.length === 0) return;
    for (let calls = dice.integer(1, 4); calls > 0; calls--) this.#call(dice.pick(active));
    this.#cheat(dice.pick(active));
  }

  /** At rest, each avatar has what the `join` hook gave it, and every hit that was acknowledged. */
  fault() {
    for (const { name, fields } of this.#population.online) {
      const score = fields.private as Score | undefined;
      if (!score) return `${name} has lost the fields of its join`;
      const lost = this.#acknowledged.get(score.visit)?.find((number) => !score.hits.includes(number));
      if (lost) return `${name} has lost hit ${lost}, which was acknowledged`;
      if (this.#fleet.rules.ended.has(score.visit)) return `${name} plays on after its leave hook`;
    }
    return undefined;
  }

  /** At rest, the rules get the view that the client has. */
  async assertRulesSeeViews() {
    const { dice, time } = this.#fleet;
    const login = dice.pick(this.#population.online.filter(({ onGateway }) => !onGateway));
    if (!login) return;
    let answer: { result?: string[] } | undefined;
    login.request({ type: 'call', name: 'look', data: dice.pick([0, 150]) }, (given) => {
      answer = given;
    });
    await time.runUntil(() => (answer ? undefined : 'looking'), 5000);
    assert.deepEqual(answer?.result?.sort(), [...login.socket.view.keys()].sort(), 'the rules got another view');
  }

  #call(login: Login) {
    const { dice, failing } = this.#fleet;
    const number = this.#fleet.nextNumber();
    const target = dice.pick(this.#population.identities).id;
    const name = dice.pick(['shoot', 'shoot', 'shoot', 'stumble', 'look']);
    const data = { shoot: { target, number }, stumble: number, look: 150 }[name];
    login.request({ type: 'call', name, data }, ({ type, code, result }) => {
      login.socket.check(type === 'ack' || failing, () => `got ${code} for ${name}, though nothing failed`);
      if (type === 'ack' && name !== 'look')
        this.#acknowledged.set(result, [...(this.#acknowledged.get(result) ?? []), number]);
    });
  }

  /** Nothing of this enters the identity's record, so whoever is shown it fails. */
  #cheat(login: Login) {
    const fleet = this.#fleet;
    const { x, y } = login.identity;
    const place = fleet.publicPosition(fleet.confine(x + fleet.dice.integer(1, 500), y));
    const request = fleet.dice.pick([
      { type: 'move', ...place, z: CONTRABAND.z },
      { type: 'state', state: CONTRABAND.state },
      { type: 'send', data: CONTRABAND.data },
      { type: 'object.put', id: CONTRABAND.object, version: 0, ...place, state: 0 },
      { type: 'travel', space: CONTRABAND.space, ...place },
    ]);
    // A move that crosses a teleport is acknowledged and dropped.
    login.request(request, ({ type }) =>
      login.socket.check(type !== 'ack' || request.type === 'move', () => `got an ack for a refused ${request.type}`),
    );
  }
}
