import { type ArbiterMessage, type ClientMessage, DEFAULT_SPACE, type Fields } from '@kiwano/protocol';
import {
  type Arrival,
  type ClientLink,
  type Conversation,
  isTrusted,
  type LeaveReason,
  type Player,
  type ProxyContext,
  type ProxyFeature,
  type Relocation,
  type RequestHandler,
} from '@kiwano/proxy-core';
import type { Profile } from '../messages.pb.ts';
import { unlessDefault } from '../selection/profiles.ts';
import { ArbiterClient } from './arbiter-client.ts';
import { grantedCapacity } from './capacity.ts';
import type { Held, Person } from './members.ts';
import { RoamingServer } from './roaming-server.ts';

declare module '@kiwano/proxy-core' {
  interface Relocation {
    duties?: Held[];
  }
}

const hasFilter = ({ blocked, visibleTo }: Fields): boolean => !!blocked?.length || !!visibleTo;

function profileOf({ id, space, groups, fields: { blocked = [], visibleTo } }: Player): Profile {
  const filters = { blocked, hidden: !!visibleTo, visibleTo: visibleTo ?? [] };
  return { id, space: unlessDefault(space), groups: [...groups], roaming: false, ...filters };
}

export class ProxyArbiters implements ProxyFeature {
  readonly requests: ProxyFeature['requests'];
  readonly #core: ProxyContext;
  readonly #client: ArbiterClient;
  readonly #capacities = new WeakMap<Player, number>();
  /** Roaming servers, which have ids and no avatars. Each with what ends it when a newer connection has its id. */
  readonly #servers = new Map<string, () => void>();

  constructor(core: ProxyContext) {
    this.#core = core;
    this.#client = new ArbiterClient(core, (id) => {
      const player = core.players.find(id);
      return player && this.#personOf(player);
    });
    const act: RequestHandler<ArbiterMessage> = (message, player) =>
      this.#client.act(message, this.#personOf(player as Player), player);
    this.requests = { 'arbiter.request': act, 'arbiter.release': act, 'arbiter.decline': act, 'arbiter.send': act };
  }

  greet(message: ClientMessage, link: ClientLink): Conversation | undefined {
    if (message.type !== 'join' || !message.roaming) return undefined;
    return new RoamingServer({ ...this.#core, arbiters: this.#client, servers: this.#servers }, link, message);
  }

  joined(player: Player, { join, earlier, relocation }: Arrival): void {
    this.claimLost(player.id);
    if (player.space !== DEFAULT_SPACE) this.#client.noteDivided();
    if (hasFilter(player.fields)) this.fieldsChanged(player, player.fields);
    const capacity = grantedCapacity(join.capacity, player.pass, isTrusted(player.pass), this.#core.settings);
    if (capacity > 0) this.#capacities.set(player, capacity);
    if (capacity > 0 || earlier) this.#client.arrive(this.#personOf(player), earlier);
    this.#client.adopt(relocation?.duties ?? []);
  }

  expect(id: string): undefined {
    this.#client.expect(id);
  }

  isBusyWith({ id }: Player): boolean {
    return this.#client.isBusyWith(id);
  }

  relocating({ id }: Player, relocation: Partial<Relocation>): void {
    if (this.#client.involves(id)) relocation.duties = this.#client.dutiesOf(id);
  }

  traveled({ id }: Player): void {
    this.#client.noteDivided();
    this.#client.traveled(id);
  }

  fieldsChanged({ id }: Player, change: Fields): void {
    if (hasFilter(change)) this.#client.noteDivided();
    if (hasFilter(change) || change.groups) this.#client.sightChanged(id);
  }

  left({ id, session }: Player, reason: LeaveReason): void {
    if (this.#client.involves(id)) this.#client.leave({ id, at: session }, reason !== 'replaced');
  }

  claimLost(id: string): void {
    this.#servers.get(id)?.();
  }

  stop(): Promise<void> {
    return this.#client.replicas.stop();
  }

  #personOf(player: Player): Person {
    const { id, session, pass } = player;
    return {
      id,
      at: session,
      get space(): string | undefined {
        return unlessDefault(player.space);
      },
      profile: () => profileOf(player),
      capacity: this.#capacities.get(player) ?? 0,
      roaming: false,
      trusted: isTrusted(pass),
      generation: () => session.delivery?.generation,
      askView: (answer) => {
        session.onView = answer;
        this.#core.sessions.askView(session);
      },
      tell: (record) => player.reply(record),
    };
  }
}
