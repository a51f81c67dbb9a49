import { replyRecord } from '@kiwano/protocol';
import { emptyInputBatch, type GroupChange, type PresenceNews } from '@kiwano/rpc/messages';
import type { RelayState } from '../relay-state.ts';
import type { Session } from '../session.ts';
import type { ShardLink } from '../shard-link.ts';
import { keeperOf } from './keeper.ts';
import { Presence } from './presence.ts';

interface Group {
  name: string;
  /** Those on this proxy, by id. */
  members: Map<string, Session>;
  /** The shard that has been told of them. */
  keeper: ShardLink | undefined;
  /** Present once a member has asked. */
  presence: Presence | undefined;
}

/** The groups that have a member on this proxy. Each has one shard that keeps its presence for all proxies. */
export class Groups {
  readonly #state: RelayState;
  readonly #groups = new Map<string, Group>();
  readonly #unsent = new Map<ShardLink, GroupChange[]>();
  /** Those with a member that has gone, and is not yet said to be offline. */
  readonly #doubting = new Set<Presence>();
  #linksChanged = false;

  constructor(state: RelayState) {
    this.#state = state;
  }

  membersOf(name: string): Iterable<Session> {
    return this.#groups.get(name)?.members.values() ?? [];
  }

  add(session: Session): void {
    for (const name of session.groups) {
      const group = this.#groups.get(name) ?? this.#create(name);
      group.members.set(session.id, session);
      this.#tell(group, { joined: [session.id] });
    }
  }

  remove(session: Session): void {
    for (const name of session.groups) {
      const group = this.#groups.get(name);
      group?.presence?.watchers.delete(session);
      if (group?.members.get(session.id) !== session) continue;
      group.members.delete(session.id);
      this.#tell(group, { left: [session.id], watch: group.members.size === 0 ? false : undefined });
      if (group.members.size === 0) this.#groups.delete(name);
    }
  }

  /** Tells a member who else is online, and from then on what changes. */
  watch(session: Session, name: string): void {
    const group = this.#groups.get(name);
    if (!group) return;
    if (!group.presence) this.#tell(group, { watch: true });
    group.presence ??= new Presence((watcher, news) =>
      this.#state.enqueue(watcher, replyRecord({ type: 'presence', group: name, ...news })),
    );
    group.presence.greet(session);
  }

  /** For a client that has missed something. */
  retell(session: Session): void {
    for (const name of session.groups) {
      const presence = this.#groups.get(name)?.presence;
      if (presence?.watchers.has(session)) presence.greet(session);
    }
  }

  noteLinks(): void {
    this.#linksChanged = true;
  }

  receive(from: ShardLink, { groups }: PresenceNews): void {
    for (const news of groups) {
      const group = this.#groups.get(news.group);
      if (group?.keeper !== from || !group.presence) continue;
      group.presence.hear(news, this.#state.nowMs);
      this.#doubting.add(group.presence);
    }
  }

  flush(): void {
    if (this.#linksChanged) for (const group of this.#groups.values()) this.#chooseKeeper(group);
    this.#linksChanged = false;
    for (const presence of this.#doubting) if (!presence.expire(this.#state.nowMs)) this.#doubting.delete(presence);
    for (const [link, changes] of this.#unsent)
      if (link.linked) this.#state.output.toShard(link.id, { ...emptyInputBatch(), groups: { changes } });
    this.#unsent.clear();
  }

  #create(name: string): Group {
    const group = { name, members: new Map(), keeper: keeperOf(name, this.#state.links.values()), presence: undefined };
    this.#groups.set(name, group);
    return group;
  }

  #chooseKeeper(group: Group): void {
    const keeper = keeperOf(group.name, this.#state.links.values());
    if (keeper === group.keeper) return;
    const ids = [...group.members.keys()];
    this.#tell(group, { left: ids, watch: false });
    group.keeper = keeper;
    this.#tell(group, { joined: ids, watch: group.presence !== undefined });
  }

  #tell({ name, keeper }: Group, change: Partial<GroupChange>): void {
    if (!keeper) return;
    const changes = this.#unsent.get(keeper) ?? [];
    this.#unsent.set(keeper, changes);
    changes.push({ group: name, joined: [], left: [], ...change });
  }
}
