import { leastBy, memberFor } from '@kiwano/geometry';
import { type LinkNote, SILENCE_MS } from '@kiwano/rpc/messages';
import { isStaying } from '../placement/placement.ts';
import type { SessionTable } from './session-table.ts';
import type { ProxyTime, SessionSettings } from './settings.ts';
import type { ShardLink } from './shard-link.ts';
import type { ShardLinks } from './shard-links.ts';

/** A change of home is news for every shard, so a home is kept for as long as it hosts any of the proxy's avatars. */
const REVIEW_HOME_MS = 2000;

interface Parts {
  proxy: string;
  settings: Pick<SessionSettings, 'linkAllUpTo'>;
  time: ProxyTime;
  links: ShardLinks;
  table: SessionTable;
  /** Whether a feature has a use for the link. */
  needsShard(id: string): boolean;
}

/**
 * Decides which of a proxy's links last. One always does: that to its home, through which shards that have no link to
 * the proxy reach it. In a small fleet all do.
 */
export class LinkKeeper {
  readonly #parts: Parts;
  readonly #told = new WeakMap<ShardLink, string>();
  #home: ShardLink | undefined;
  #reviewedMs = 0;
  #toldVersion = -1;
  #toldAll = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get home(): ShardLink | undefined {
    return this.#home?.linked ? this.#home : undefined;
  }

  get linksAll(): boolean {
    return this.#parts.links.listedCount <= this.#parts.settings.linkAllUpTo;
  }

  /** Call a few times a tick. */
  flush(): void {
    const { links, time } = this.#parts;
    const before = this.#home;
    links.expire();
    if (this.linksAll) links.openAll();
    const failing = !before?.linked || before.status?.leaving || (before.unsent && this.#toldVersion !== links.version);
    if (failing) this.#chooseHome();
    else if (!this.linksAll && time.nowMs - this.#reviewedMs >= REVIEW_HOME_MS) this.#reviewHome();
    if (this.#toldAll && this.#home === before && this.#toldVersion === links.version) return;
    [this.#toldAll, this.#toldVersion] = [true, links.version];
    for (const link of links.values()) this.#tell(link);
  }

  noteOpened(): void {
    this.#toldAll = false;
  }

  /** The shard has no use for the link, and sends nothing more until it hears that the proxy has. */
  hearUnused(link: ShardLink): void {
    const { links, table, time, needsShard } = this.#parts;
    // What was sent more lately may not have arrived, and would be lost with the link.
    const inUse =
      time.nowMs - link.usedMs < SILENCE_MS ||
      this.linksAll ||
      link === this.#home ||
      needsShard(link.id) ||
      [...table.byKey.values()].some((session) => table.possibleHosts(session).includes(link));
    if (inUse) links.send(link.id, { body: { $case: 'note', value: this.#noteFor(link) } });
    else links.close(link.id);
  }

  #noteFor(link: ShardLink): LinkNote {
    const home = link === this.#home;
    return { home, lasting: home || this.linksAll, unreachable: this.#parts.links.unreachable };
  }

  #tell(link: ShardLink): void {
    const note = this.#noteFor(link);
    const text = note.lasting || note.unreachable.length > 0 ? JSON.stringify(note) : '';
    if (text === (this.#told.get(link) ?? '')) return;
    this.#told.set(link, text);
    this.#parts.links.send(link.id, { body: { $case: 'note', value: note } });
  }

  #reviewHome(): void {
    const counts = this.#countHosted();
    this.#reviewedMs = this.#parts.time.nowMs;
    if (counts.size > 0 && !counts.has(this.#home as ShardLink)) this.#chooseHome();
  }

  /** The shard with most of the proxy's avatars, as that link costs nothing more. */
  #chooseHome(): void {
    const { proxy, links } = this.#parts;
    const usable = links.usable();
    const staying = usable.filter(isStaying);
    const counts = this.#countHosted();
    const hosting = leastBy(staying, ({ id }) => -(counts.get(links.get(id) as ShardLink) ?? -Infinity));
    const chosen = hosting ?? memberFor(proxy, staying) ?? this.home ?? usable[0];
    this.#home = chosen && links.open(chosen.id);
  }

  #countHosted(): Map<ShardLink, number> {
    const counts = new Map<ShardLink, number>();
    for (const { host } of this.#parts.table.byKey.values()) if (host) counts.set(host, (counts.get(host) ?? 0) + 1);
    return counts;
  }
}
