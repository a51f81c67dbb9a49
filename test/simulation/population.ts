import { globalNeighbors } from '@kiwano/geometry';
import { toSteps } from '@kiwano/protocol';
import { LAYOUT_NAMES, layOut } from '../support/layouts.ts';
import type { Fleet } from './fleet.ts';
import { Identity, Player } from './player.ts';

/** How often a proxy checks its claims. */
const CLAIM_REFRESH_MS = 10_000;

const countOf = (id: string, ids: string[]) => ids.filter((other) => other === id).length;

/** The players, and what they do. */
export class Population {
  /** Every login, past ones too. */
  readonly logins: Player[] = [];
  readonly #fleet: Fleet;
  readonly #identities = new Map<string, Identity>();
  readonly #latest = new Map<string, Player>();
  #spots: { x: number; y: number }[];

  constructor(fleet: Fleet, count: number) {
    this.#fleet = fleet;
    this.#spots = this.#drawSpots(count);
    for (let index = 0; index < count; index++)
      this.#identities.set(`p${index}`, new Identity(`p${index}`, (steps) => fleet.shown(steps)));
    for (const [index, identity] of [...this.#identities.values()].entries()) this.#join(identity, this.#spots[index]);
  }

  get online() {
    return [...this.#latest.values()].filter(({ online, proxy }) => online && proxy.alive);
  }

  /** Some players do something. With `churn`, they also come and go. */
  act(churn: boolean) {
    const { dice } = this.#fleet;
    for (const player of this.online) {
      if (!player.proxy.running || dice.chance(0.6)) continue;
      const { x, y } = player.identity;
      const roll = dice.next();
      const step = (from: number) => Math.max(-1e10, Math.min(1e10, from + dice.integer(-150, 150)));
      if (roll < 0.6) player.move(step(x), step(y), dice.integer(0, 1));
      else if (roll < 0.63) this.#moveTo(player, dice.pick(this.#spots));
      else if (roll < 0.7) player.changeState();
      else if (roll < 0.74) player.send();
      else if (roll < 0.94) player.send(this.#latest.get(dice.pick([...player.view.keys()])));
      else if (roll < 0.96) player.askNeighbors();
      else if (churn && roll < 0.975) player.leave();
      else if (churn && roll < 0.98) player.vanish();
    }
    const player = dice.pick([...this.#latest.values()]);
    if (churn && (!player.online || !player.proxy.alive || dice.chance(0.2)))
      this.#join(player.identity, dice.chance(0.5) ? player.identity : dice.pick(this.#spots));
  }

  /** Everyone teleports into a new layout. */
  stampede() {
    this.#spots = this.#drawSpots(this.#spots.length);
    for (const [index, player] of this.online.entries())
      if (player.proxy.running) this.#moveTo(player, this.#spots[index]);
  }

  closedByServer() {
    return [...this.#latest.values()].filter(({ closeCode }) => closeCode).map(({ identity }) => identity.id);
  }

  /** The first thing that is not as it must be once all is calm. */
  fault() {
    const { online } = this;
    const hosted = this.#fleet.shards.flatMap(({ shard }) => shard.hostedIds());
    const expected = online.map(({ identity }) => identity.id);
    const differs = String(hosted.toSorted()) !== String(expected.toSorted());
    const wrong = differs && [...hosted, ...expected].find((id) => countOf(id, hosted) !== countOf(id, expected));
    if (wrong)
      return `${wrong} is ${expected.includes(wrong) ? 'online' : 'offline'}, and has ${countOf(wrong, hosted)} hosts`;
    const fleet = this.#fleet;
    const { k, range = Infinity, hopHz } = fleet.settings;
    const identities = online.map(({ identity }) => identity);
    const sets = globalNeighbors(identities, k, toSteps(range));
    const rings = hopHz && Array.from({ length: k }, (_, hop) => globalNeighbors(identities, hop + 1));
    for (const [index, { view, identity }] of online.entries()) {
      const neighbors = sets[index].map((other) => online[other].identity);
      if (view.size !== neighbors.length)
        return `${identity.id} sees [${[...view.keys()].sort()}], not [${neighbors.map(({ id }) => id).sort()}]`;
      for (const other of sets[index]) {
        const { id, heading, state } = identities[other];
        const [x, y] = [fleet.shown(identities[other].x), fleet.shown(identities[other].y)];
        const hop = rings && 1 + rings.findIndex((ring) => ring[index].includes(other));
        const seen = view.get(id);
        const right =
          seen && toSteps(seen.x) === x && toSteps(seen.y) === y && seen.heading === heading && seen.state === state;
        if (!right || seen.hop !== hop)
          return `${identity.id} has ${JSON.stringify(seen)} for ${JSON.stringify({ id, x, y, heading, state, hop })}`;
      }
    }
    return undefined;
  }

  #drawSpots(count: number) {
    const { dice } = this.#fleet;
    return layOut(dice.chance(0.4) ? 'uniform' : dice.pick(LAYOUT_NAMES), count, dice.next);
  }

  #moveTo(player: Player, { x, y }: { x: number; y: number }) {
    player.move(x, y, player.identity.heading);
  }

  #join(identity: Identity, { x, y }: { x: number; y: number }) {
    const proxy = this.#fleet.dice.pick(this.#fleet.proxies.filter(({ running, relay }) => running && relay.hasShard));
    if (!proxy) return;
    identity.goTo(x, y);
    const latest = this.#latest.get(identity.id);
    // Without a resume or a token, a join gets only an id that nobody is online under.
    const earlier = latest?.online || this.#fleet.dice.chance(0.5) ? latest : undefined;
    if (earlier) this.#fleet.clock.after(this.#fleet.dice.between(0, CLAIM_REFRESH_MS), () => earlier.loseClaim());
    const player = new Player(identity, proxy, this.logins.length + 1, this.#identities, earlier);
    this.logins.push(player);
    this.#latest.set(identity.id, player);
  }
}
