import { HttpError } from '@kiwano/allocator-core';
import type { Point } from '@kiwano/protocol';
import { teleport } from '../../packages/features/src/admin/api/commands.ts';
import { LAYOUT_NAMES, layOut } from '../support/layouts.ts';
import { layOutOnSphere, SPHERE_LAYOUT_NAMES } from '../support/sphere-layouts.ts';
import { Cameras } from './cameras.ts';
import { GatewaySocket, PlayerSocket } from './connections.ts';
import { Duties } from './duties.ts';
import { densityFault } from './far-crowd.ts';
import type { Fleet } from './fleet.ts';
import { Game } from './game.ts';
import { CONTRABAND } from './game-rules.ts';
import { GROUPS, Identity } from './identity.ts';
import { type Address, Letter } from './letter.ts';
import { Login } from './login.ts';
import { neighborhoodFault } from './neighborhoods.ts';
import { ObjectWriters } from './object-writers.ts';
import type { Parts } from './parts.ts';
import { Patches } from './patches.ts';
import type { ProxyProcess } from './processes.ts';
import { Spaces } from './spaces.ts';

const countOf = (id: string, ids: string[]) => ids.filter((other) => other === id).length;

/** The players, and what they do. */
export class Population {
  /** Every login, past ones too. */
  readonly logins: Login[] = [];
  spots: Point[];
  /** Present in a world with objects. */
  readonly objects: ObjectWriters | undefined;
  readonly cameras: Cameras;
  readonly spaces: Spaces | undefined;
  readonly game: Game | undefined;
  readonly #patches: Patches | undefined;
  readonly #fleet: Fleet;
  readonly #duties: Duties | undefined;
  readonly #gateways = new Map<ProxyProcess, GatewaySocket>();
  /** The chances that a login is a performer's, and that it goes through a gateway. */
  readonly #featuredShare: number;
  readonly #gatewayShare: number;
  #teleportsUnderWay = 0;

  constructor(fleet: Fleet, count: number, parts: Parts) {
    const { dice } = fleet;
    this.#fleet = fleet;
    this.spots = this.#drawSpots(count);
    this.#featuredShare = dice.chance(0.3) ? Math.min(0.5, 2 / count) : 0;
    this.#gatewayShare = dice.pick([0, 0, 0.3, 0.8]);
    this.spaces = parts.spaces ? new Spaces(fleet, this, count) : undefined;
    this.#patches = parts.sight ? new Patches(fleet, this) : undefined;
    this.game = parts.rules ? new Game(fleet, this) : undefined;
    this.objects = !parts.spaces && dice.chance(0.5) ? new ObjectWriters(fleet, this) : undefined;
    this.#duties = dice.chance(0.25) ? new Duties(fleet, this) : undefined;
    this.cameras = new Cameras(fleet, this, parts.spaces || parts.sight ? 0 : dice.pick([0, 1, 3]));
    for (let index = 0; index < count; index++) {
      const groups = GROUPS.filter(() => dice.chance(Math.min(0.3, 5 / count)));
      fleet.identities.set(
        `p${index}`,
        new Identity(`p${index}`, fleet, groups, this.#duties ? dice.integer(0, 2) : 0),
      );
    }
  }

  get identities() {
    return [...this.#fleet.identities.values()];
  }

  get online() {
    return this.identities.flatMap(({ login }) => (login?.online ? login : []));
  }

  /** Those who can act now. */
  get active() {
    return this.online.filter(({ proxy, identity }) => proxy.running && !identity.lastTry.joining);
  }

  /** The connections of the players and the cameras. */
  get viewers() {
    return [...new Set(this.online.map(({ socket }) => socket)), ...this.cameras.open];
  }

  async joinAll() {
    const fleet = this.#fleet;
    await this.spaces?.prepare(this.identities);
    for (const proxy of fleet.proxies) this.gatewayOn(proxy);
    await fleet.time.run(1);
    for (const [index, identity] of this.identities.entries())
      this.#join(identity, this.spots[index], this.spaces && identity.space);
    await fleet.time.runUntil(() => (this.logins.some(({ joining }) => joining) ? 'joining' : undefined), 3000);
  }

  /** Undefined while it is being opened. */
  gatewayOn(proxy: ProxyProcess) {
    if (!this.#gateways.get(proxy)?.connected && proxy.running)
      this.#gateways.set(proxy, new GatewaySocket(this.#fleet, proxy));
    return [this.#gateways.get(proxy)].find((gateway) => gateway?.connected && gateway.welcomed);
  }

  /** Some players do something. With `churn`, they also come and go. */
  act(churn: boolean) {
    const { dice } = this.#fleet;
    for (const login of this.active) if (dice.chance(0.4) && login.online) this.#play(login, churn);
    this.cameras.act();
    this.objects?.act();
    this.#duties?.act();
    this.spaces?.act();
    this.#patches?.act();
    this.game?.act();

    const identity = dice.pick(this.identities);
    if (dice.chance(0.1))
      void this.#teleport(identity, dice.pick(this.spots), dice.chance(0.7) ? this.spaces?.pick(true) : undefined);
    else if (churn && !identity.lastTry?.joining && (!identity.login?.online || dice.chance(0.2)))
      this.#join(identity, dice.chance(0.5) ? identity : dice.pick(this.spots), this.spaces?.rejoin(identity.space));
  }

  /** Has the proxies ask a share of their clients to move, and those of earlier calls who have yet to hear of it. */
  relocate(share: number) {
    for (const { proxy, name, socket } of this.active) {
      if (!(socket instanceof PlayerSocket)) continue;
      socket.wantsToMove ||= this.#fleet.dice.chance(share);
      if (socket.wantsToMove)
        proxy.step(() => {
          const player = proxy.core.players.find(name);
          if (player) proxy.core.departures.askToMove(player);
        });
    }
  }

  /** Everyone teleports into a new layout. */
  stampede() {
    this.spots = this.#drawSpots(this.spots.length);
    for (const [index, login] of this.active.entries()) this.#moveTo(login, this.spots[index]);
  }

  /** A connection breaks, the server teleports its avatar, and its client comes back. */
  async teleportWhileAway() {
    const { dice, time } = this.#fleet;
    const login = dice.pick(this.active.filter(({ onGateway }) => !onGateway));
    if (!login) return;
    const { identity } = login;
    login.socket.hangUp(false);
    void this.#teleport(identity, dice.pick(this.spots), this.spaces?.pick(true));
    await time.run(500);
    this.#join(identity, identity, this.spaces?.rejoin(identity.space));
  }

  /** The ids whose last try was let in, and then closed by the server. */
  closedByServer() {
    return this.identities
      .filter(({ login, lastTry }) => login === lastTry && login?.closeCode && !login.yielded)
      .map(({ id }) => id);
  }

  /** The first thing that is not as it must be once all is calm. */
  async fault() {
    if (this.#teleportsUnderWay > 0 || this.logins.some(({ joining }) => joining))
      return 'a teleport or a join is under way';
    if (this.online.some(({ socket: { relocation } }) => relocation?.over === false || relocation?.kept))
      return 'a relocation is under way';
    if (this.#patches?.pending || this.spaces?.changing) return 'a change of fields or settings is under way';
    // Only an id's latest login is followed, so an earlier one that has kept the avatar leaves.
    for (const login of this.logins) if (login.online && login.identity.login.yielded) login.leave();
    const fleet = this.#fleet;
    const { online } = this;
    const hosted = fleet.shards.flatMap(({ shard }) => shard.hostedIds());
    const expected = online.map(({ name }) => name);
    const differs = String(hosted.toSorted()) !== String(expected.toSorted());
    const wrong = differs && [...hosted, ...expected].find((id) => countOf(id, hosted) !== countOf(id, expected));
    if (wrong)
      return `${wrong} is ${expected.includes(wrong) ? 'online' : 'offline'}, and has ${countOf(wrong, hosted)} hosts`;

    const identities = online.map(({ identity }) => identity);
    const ownFault = (login: Login) =>
      login.fault(online) ??
      densityFault(fleet, login.socket, identities, login.identity) ??
      (login.identity.owedTeleport && `${login.name} resumed, and was not told of its teleport`);
    return (
      online.map(ownFault).find(Boolean) ??
      this.game?.fault() ??
      this.cameras.fault() ??
      (await this.objects?.fault()) ??
      (await this.#duties?.fault()) ??
      neighborhoodFault(fleet, online)
    );
  }

  sendToNeighbor(login: Login) {
    const { dice, identities } = this.#fleet;
    this.#send(login, { to: identities.get(dice.pick([...login.socket.view.keys()])) });
  }

  /** Sends to a group, or to a place around one of the spots that reaches about as far as another. */
  sendFar(login: Login) {
    const fleet = this.#fleet;
    const { dice } = fleet;
    const group = dice.chance(0.5) ? dice.pick(login.fields.groups) : undefined;
    const { x, y } = dice.pick(this.spots);
    const radius = Math.round(fleet.distance({ x, y }, dice.pick(this.spots)) * dice.next()) + dice.pick([1, 500]);
    this.#send(login, group ? { group } : { place: { x, y, radius: Math.min(radius, 1e10) } });
  }

  #play(login: Login, churn: boolean) {
    const { dice } = this.#fleet;
    const { x, y } = login.identity;
    const { groups } = login.fields;
    const roll = login.traveling ? dice.between(0.63, 1) : dice.next();
    const next = this.#fleet.confine(x + dice.integer(-150, 150), y + dice.integer(-150, 150));
    if (roll < 0.2 && this.game) login.steer(next.x, next.y, dice.integer(0, 1));
    else if (roll < 0.6) login.move(next.x, next.y, dice.integer(0, 1));
    else if (roll < 0.63) this.#moveTo(login, dice.pick(this.spots));
    else if (roll < 0.7) login.changeState();
    else if (roll < 0.74) this.#send(login, {});
    else if (roll < 0.78) this.sendFar(login);
    else if (roll < 0.8 && groups.length > 0) login.watchPresence(dice.pick(groups));
    else if (roll < 0.94) this.sendToNeighbor(login);
    else if (roll < 0.96) login.askNeighbors();
    else if (churn && roll < 0.975) login.leave();
    else if (churn && roll < (login.onGateway ? 0.976 : 0.98)) login.socket.hangUp(false);
  }

  #send(login: Login, address: Address) {
    login.send(new Letter(this.#fleet, login.identity, address));
  }

  #drawSpots(count: number) {
    const { dice, sphere } = this.#fleet;
    if (sphere) return layOutOnSphere(dice.pick(SPHERE_LAYOUT_NAMES), count, dice.next);
    return layOut(dice.chance(0.4) ? 'uniform' : dice.pick(LAYOUT_NAMES), count, dice.next);
  }

  #moveTo(login: Login, { x, y }: Point) {
    if (!login.traveling) login.move(x, y, login.identity.heading);
  }

  /** Through the server API. One that is acknowledged while the client is away must reach it when it resumes. */
  async #teleport(identity: Identity, to: Point, space: string | undefined) {
    const fleet = this.#fleet;
    const { login } = identity;
    const wasAway = login && !login.online && !identity.lastTry.joining;
    // A resume can take this position into the space of a later travel.
    identity.mayBeAt(to, { atMs: fleet.time.nowMs });
    if (space) identity.sentTo.push(space);
    identity.mayBeIn(identity.sentTo);
    this.#teleportsUnderWay++;
    const done = await teleport(fleet.allocator.shards, { id: identity.id, space, ...fleet.publicPosition(to) }).catch(
      (error) => {
        if (!(error instanceof HttpError)) throw error;
      },
    );
    this.#teleportsUnderWay--;
    if (space && done && identity.login?.online && identity.space === space)
      identity.sentTo.splice(identity.sentTo.indexOf(space), 1);
    if (done && wasAway && identity.login === login && !fleet.registryFailed) identity.owedTeleport = to;
  }

  #join(identity: Identity, { x, y }: Point, space: string | undefined) {
    const fleet = this.#fleet;
    const { dice } = fleet;
    if (identity.login?.socket.relocation?.mayClaim) return;
    const proxy = dice.pick(fleet.proxies.filter(({ running, core }) => running && core.sessions.hasShard));
    if (!proxy) return;
    const gateway = dice.chance(this.#gatewayShare) ? this.gatewayOn(proxy) : undefined;
    const terms = {
      featured: !gateway && dice.chance(this.#featuredShare),
      resumes: dice.chance(0.7) ? identity.login : undefined,
      space,
      fields: gateway && dice.chance(0.3) ? this.#patches?.draw(identity) : undefined,
      cheat:
        this.game && fleet.failing && dice.chance(0.2)
          ? dice.pick([{ z: CONTRABAND.z }, { state: CONTRABAND.state }])
          : undefined,
    };
    this.logins.push(
      new Login(fleet, identity, gateway ?? new PlayerSocket(identity.id, fleet, proxy), { x, y }, terms),
    );
  }
}
