import { DUTY_LEDGER } from '../../packages/features/src/arbiters/index.ts';
import type { Fleet } from './fleet.ts';
import type { Login } from './login.ts';
import type { Population } from './population.ts';

/** Players who ask for arbiters, release them and decline. */
export class Duties {
  readonly #fleet: Fleet;
  readonly #population: Population;

  constructor(fleet: Fleet, population: Population) {
    this.#fleet = fleet;
    this.#population = population;
    for (let replicas = fleet.dice.integer(1, 2); replicas > 0; replicas--) fleet.addArbiter();
  }

  act() {
    const { dice } = this.#fleet;
    const { active } = this.#population;
    const login = dice.pick(active);
    const duty = login && dice.pick([...login.duties.keys()]);
    if (duty) login.request({ type: dice.pick(['arbiter.release', 'arbiter.decline']), duty });
    else if (login) this.#request(login, [dice.pick(active).name]);
  }

  /** At rest, everybody knows just the duties that the ledger has for it, and nobody judges more than its capacity. */
  async fault() {
    const ledger = this.#fleet.redis.store(DUTY_LEDGER);
    for (const { name, identity, duties } of this.#population.online) {
      const records = await ledger.read([`judged by ${name}`, `asked by ${name}`, `naming ${name}`], [], 0);
      const held = records.map((record) => JSON.parse(record));
      if (held.filter(({ arbiter }) => arbiter === name).length > identity.capacity)
        return `${name} judges too many duties`;
      if (held.length !== duties.size || held.some(({ duty, arbiter }) => duties.get(duty) !== arbiter))
        return `${name} knows of ${duties.size} duties, and has ${held.length}, or other ones`;
    }
    return undefined;
  }

  /** An impatient client sends its request twice, and must not get two duties. */
  #request(login: Login, parties: string[]) {
    const request = { type: 'arbiter.request', with: parties, key: `key${this.#fleet.nextNumber()}` };
    const given = new Set();
    const onAnswer = ({ duty }) =>
      login.socket.check(!duty || given.add(duty).size === 1, () => 'got two duties for one key');
    login.request(request, onAnswer);
    if (this.#fleet.dice.chance(0.3))
      this.#fleet.time.after(200, () => login.online && login.request(request, onAnswer));
  }
}
