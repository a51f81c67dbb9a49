import { LAYOUT_NAMES, layOut } from '../support/layouts.ts';
import { layOutOnSphere, SPHERE_LAYOUT_NAMES } from '../support/sphere-layouts.ts';
import { Audience } from './audience.ts';
import { densityFault } from './far-crowd.ts';
import type { Fleet } from './fleet.ts';
import { Identity } from './identity.ts';
import { type Address, Letter } from './letter.ts';
import { Market } from './market.ts';
import { neighborhoodFault } from './neighborhoods.ts';
import { Player } from './player.ts';

/** How often a proxy checks its claims. */
const CLAIM_REFRESH_MS = 10_000;

const countOf = (id: string, ids: string[]) => ids.filter((other) => other === id).length;

/** The players, and what they do. */
export class Population {
  /** Every login, past ones too. */
  readonly logins: Player[] = [];
  readonly identities = new Map<string, Identity>();
  spots: { x: number; y: number }[];
  /** Present in a world with objects. */
  readonly market: Market | undefined;
  readonly #fleet: Fleet;
  readonly #latest = new Map<string, Player>();
  readonly #audience: Audience;
  /** The chance that a login is a performer's. */
  readonly #fame: number;

  constructor(fleet: Fleet, count: number) {
    this.#fleet = fleet;
    this.spots = this.#drawSpots(count);
    const { dice } = fleet;
    this.#fame = dice.chance(0.3) ? Math.min(0.5, 2 / count) : 0;
    this.market = dice.chance(0.5) ? new Market(fleet, this) : undefined;
    this.#audience = new Audience(fleet, this, dice.pick([0, 1, 3]));
    for (let index = 0; index < count; index++) {
      const groups = ['red', 'blue', 'green'].filter(() => dice.chance(Math.min(0.3, 5 / count)));
      this.identities.set(`p${index}`, new Identity(`p${index}`, fleet, groups));
    }
    for (const [index, identity] of [...this.identities.values()].entries()) this.#join(identity, this.spots[index]);
  }

  get online() {
    return [...this.#latest.values()].filter(({ online, proxy }) => online && proxy.alive);
  }

  /** The players and the cameras. */
  get viewers() {
    return [...this.online, ...this.#audience.cameras];
  }

  /** Some players do something. With `churn`, they also come and go. */
  act(churn: boolean) {
    const { dice } = this.#fleet;
    for (const player of this.online) {
      if (!player.proxy.running || dice.chance(0.6)) continue;
      const { x, y, groups } = player.identity;
      const roll = dice.next();
      const next = this.#fleet.confine(x + dice.integer(-150, 150), y + dice.integer(-150, 150));
      if (roll < 0.6) player.move(next.x, next.y, dice.integer(0, 1));
      else if (roll < 0.63) this.#moveTo(player, dice.pick(this.spots));
      else if (roll < 0.7) player.changeState();
      else if (roll < 0.74) this.#send(player, {});
      else if (roll < 0.78) this.sendFar(player);
      else if (roll < 0.8 && groups.length > 0) player.watchPresence(dice.pick(groups));
      else if (roll < 0.94) this.#send(player, { to: this.#latest.get(dice.pick([...player.view.keys()])) });
      else if (roll < 0.96) player.askNeighbors();
      else if (churn && roll < 0.975) player.leave();
      else if (churn && roll < 0.98) player.vanish();
    }
    this.#audience.act();
    this.market?.act();
    const player = dice.pick([...this.#latest.values()]);
    if (churn && (!player.online || !player.proxy.alive || dice.chance(0.2)))
      this.#join(player.identity, dice.chance(0.5) ? player.identity : dice.pick(this.spots));
  }

  /** Everyone teleports into a new layout. */
  stampede() {
    this.spots = this.#drawSpots(this.spots.length);
    for (const [index, player] of this.online.entries())
      if (player.proxy.running) this.#moveTo(player, this.spots[index]);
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
    const identities = online.map(({ identity }) => identity);
    const ownFault = (player: Player) =>
      player.presenceFault(identities) ?? densityFault(fleet, player, identities, player.identity);
    return (
      online.map(ownFault).find(Boolean) ??
      this.#audience.fault() ??
      this.market?.fault() ??
      neighborhoodFault(fleet, online)
    );
  }

  /** Sends to a group, or to a place around one of the spots that reaches about as far as another. */
  sendFar(player: Player) {
    const fleet = this.#fleet;
    const { dice } = fleet;
    const group = dice.chance(0.5) ? dice.pick(player.identity.groups) : undefined;
    const { x, y } = dice.pick(this.spots);
    const radius = Math.round(fleet.distance({ x, y }, dice.pick(this.spots)) * dice.next()) + dice.pick([1, 500]);
    this.#send(player, group ? { group } : { place: { x, y, radius } });
  }

  #send(player: Player, address: Address) {
    player.send(new Letter(this.#fleet, player.identity, address));
  }

  #drawSpots(count: number) {
    const { dice, sphere } = this.#fleet;
    if (sphere) return layOutOnSphere(dice.pick(SPHERE_LAYOUT_NAMES), count, dice.next);
    return layOut(dice.chance(0.4) ? 'uniform' : dice.pick(LAYOUT_NAMES), count, dice.next);
  }

  #moveTo(player: Player, { x, y }: { x: number; y: number }) {
    player.move(x, y, player.identity.heading);
  }

  #join(identity: Identity, { x, y }: { x: number; y: number }) {
    const proxy = this.#fleet.dice.pick(this.#fleet.proxies.filter(({ running, relay }) => running && relay.hasShard));
    if (!proxy) return;
    identity.goTo(x, y);
    identity.featured = this.#fleet.dice.chance(this.#fame);
    identity.everFeatured ||= identity.featured;
    const latest = this.#latest.get(identity.id);
    // Without a resume or a token, a join gets only an id that nobody is online under.
    const earlier = latest?.online || this.#fleet.dice.chance(0.5) ? latest : undefined;
    if (earlier) this.#fleet.clock.after(this.#fleet.dice.between(0, CLAIM_REFRESH_MS), () => earlier.loseClaim());
    const player = new Player(identity, proxy, this.logins.length + 1, this.identities, earlier);
    this.logins.push(player);
    this.#latest.set(identity.id, player);
  }
}
