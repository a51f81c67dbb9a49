import type { Fields } from '@kiwano/protocol';
import type { Player, Players, ProxyContext, ProxyFeature, Session } from '@kiwano/proxy-core';
import { type Attributes, filterBetween, type Mail, packAttributes } from '@kiwano/rpc/messages';

const unlessEmpty = <List extends readonly string[]>(list: List | undefined): List | undefined =>
  list?.length ? list : undefined;

/** Gives shards what they need of a player's pins and filters, and keeps messages from crossing a filter. */
export class ProxySight implements ProxyFeature {
  readonly #players: Players;
  readonly #blocking = new Set<Player>();

  constructor({ players }: Pick<ProxyContext, 'players'>) {
    this.#players = players;
  }

  joined(player: Player): void {
    const { pinned, blocked, visibleTo } = player.fields;
    if (pinned || blocked || visibleTo || player.groups.length > 0) this.#share(player);
  }

  fieldsChanged(player: Player, change: Fields): void {
    if (['pinned', 'blocked', 'visibleTo', 'groups'].some((name) => name in change)) this.#share(player);
  }

  left(player: Player): void {
    this.#blocking.delete(player);
  }

  /** Every kind of message passes here, and the receiver's own proxy always has its latest fields. */
  audienceOf({ from, attributes }: Mail): ((session: Session) => boolean) | undefined {
    if (attributes === undefined && this.#blocking.size === 0) return undefined;
    const sender = { id: from, ...(JSON.parse(attributes ?? '{}') as Attributes) };
    return (session) => {
      const player = this.#players.of(session);
      return !filterBetween({ id: session.id, blocked: player?.fields.blocked, groups: player?.groups }, sender);
    };
  }

  #share(player: Player): void {
    const { pinned, blocked, visibleTo } = player.fields;
    if (blocked?.length) this.#blocking.add(player);
    else this.#blocking.delete(player);
    player.session.setTraits({
      attributes: packAttributes({ blocked: unlessEmpty(blocked), visibleTo: visibleTo ?? undefined }),
      hostAttributes: packAttributes({ pinned: unlessEmpty(pinned), groups: unlessEmpty(player.groups) }),
    });
  }
}
