import { memberFor } from '@kiwano/geometry';
import { replyRecord } from '@kiwano/protocol';
import type { Player, ProxyContext, Session, ShardLink } from '@kiwano/proxy-core';
import { type GroupChange, MessagingNews, type PresenceNews } from '../messages.pb.ts';
import { OFFLINE_AFTER_MS, Presence } from './presence.ts';

interface Group {
  name: string;
  /** Those on this proxy, by id. */
  members: Map<string, Player>;
  /** Those who are about to come from another proxy. The keeper counts them as members here too. */
  expected: Set<string>;
  /** The shard that has been told of them. */
  keeper: ShardLink | undefined;
  /** Present once a member has asked. */
  presence: Presence | undefined;
}

type Parts = Pick<ProxyContext, 'clock' | 'sessions' | 'links' | 'toShard'>;

/** The groups that have a member on this proxy. Each has one shard that keeps its presence for all proxies. */
export class Groups {
  readonly #parts: Parts;
  readonly #groups = new Map<string, Group>();
  readonly #unsent = new Map<ShardLink, GroupChange[]>();
  /** Those with a member that has gone, and is not yet said to be offline. */
  readonly #withMissing = new Set<Presence>();
  #linksVersion = -1;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  *sessionsIn(name: string): Iterable<Session> {
    for (const { session } of this.#groups.get(name)?.members.values() ?? []) yield session;
  }

  add(player: Player, names: readonly string[] = player.groups): void {
    for (const name of names) {
      const group = this.#groups.get(name) ?? this.#create(name);
      group.members.set(player.id, player);
      this.#tell(group, { joined: [player.id] });
    }
  }

  change(player: Player, before: readonly string[]): void {
    this.remove(
      player,
      before.filter((name) => !player.groups.includes(name)),
    );
    this.add(
      player,
      player.groups.filter((name) => !before.includes(name)),
    );
  }

  remove(player: Player, names: readonly string[] = player.groups): void {
    for (const name of names) {
      const group = this.#groups.get(name);
      group?.presence?.watchers.delete(player);
      if (group?.members.get(player.id) !== player) continue;
      group.members.delete(player.id);
      this.#dismiss(group, player.id);
    }
  }

  /** Returns what ends the expectation. */
  expect(id: string, names: readonly string[]): () => void {
    const groups = [...new Set(names)].map((name) => this.#groups.get(name) ?? this.#create(name));
    for (const group of groups) {
      group.expected.add(id);
      this.#tell(group, { joined: [id] });
    }
    return () => {
      for (const group of groups) if (group.expected.delete(id)) this.#dismiss(group, id);
    };
  }

  /** Tells a member who else is online, and from then on what changes. */
  watch(player: Player, name: string): void {
    const group = this.#groups.get(name);
    if (!group) return;
    if (!group.presence) this.#tell(group, { watch: true });
    group.presence ??= new Presence((watcher, news) =>
      watcher.reply(replyRecord({ type: 'presence', group: name, ...news })),
    );
    const greet = (): void => {
      if (group.members.get(player.id) === player) group.presence?.greet(player);
    };
    // A keeper that is new has not heard of everybody yet, and a client that has just relocated would see them go.
    if (player.session.standby) this.#parts.clock.after(OFFLINE_AFTER_MS, greet);
    else greet();
  }

  /** For a client that has missed something. */
  retell(player: Player): void {
    for (const name of player.groups) {
      const presence = this.#groups.get(name)?.presence;
      if (presence?.watchers.has(player)) presence.greet(player);
    }
  }

  /** The keeper has heard of this proxy's members by the time that it gets anything that is sent to it next. */
  keeperOf(name: string): ShardLink | undefined {
    this.#send();
    return this.#groups.get(name)?.keeper;
  }

  hasKeeperOn(shard: string): boolean {
    return [...this.#groups.values()].some(({ keeper }) => keeper?.id === shard);
  }

  receive(from: string, { groups }: PresenceNews): void {
    for (const news of groups) {
      const group = this.#groups.get(news.group);
      if (group?.keeper?.id !== from || !group.presence) continue;
      group.presence.hear(news, this.#parts.sessions.time.nowMs);
      this.#withMissing.add(group.presence);
    }
  }

  flush(): void {
    const { version } = this.#parts.links;
    if (this.#linksVersion !== version) for (const group of this.#groups.values()) this.#chooseKeeper(group);
    this.#linksVersion = version;
    for (const presence of this.#withMissing)
      if (!presence.expire(this.#parts.sessions.time.nowMs)) this.#withMissing.delete(presence);
    this.#send();
  }

  #send(): void {
    for (const [link, changes] of this.#unsent)
      if (link.linked) this.#parts.toShard(link.id, MessagingNews, { body: { $case: 'changes', value: { changes } } });
    this.#unsent.clear();
  }

  #dismiss(group: Group, id: string): void {
    const { members, expected } = group;
    if (members.has(id) || expected.has(id)) return;
    const empty = members.size + expected.size === 0;
    this.#tell(group, { left: [id], ...(empty && { watch: false, present: false }) });
    if (empty) this.#groups.delete(group.name);
  }

  #create(name: string): Group {
    const group = {
      name,
      members: new Map(),
      expected: new Set<string>(),
      keeper: this.#keeperFor(name),
      presence: undefined,
    };
    this.#groups.set(name, group);
    this.#tell(group, { present: true });
    // Until the keeper knows, the group's messages may pass this proxy by.
    if (!this.#parts.sessions.keeper.linksAll) this.#parts.clock.soon(() => this.#send());
    return group;
  }

  #keeperFor(name: string): ShardLink | undefined {
    const { links } = this.#parts;
    const shard = memberFor(name, links.usable());
    return shard && links.open(shard.id);
  }

  #chooseKeeper(group: Group): void {
    const keeper = this.#keeperFor(group.name);
    if (keeper === group.keeper) return;
    const ids = [...new Set([...group.members.keys(), ...group.expected])];
    this.#tell(group, { left: ids, watch: false, present: false });
    group.keeper = keeper;
    this.#tell(group, { joined: ids, watch: group.presence !== undefined, present: true });
  }

  #tell({ name, keeper }: Group, change: Partial<GroupChange>): void {
    if (!keeper) return;
    const changes = this.#unsent.get(keeper) ?? [];
    this.#unsent.set(keeper, changes);
    changes.push({ group: name, joined: [], left: [], ...change });
  }
}
