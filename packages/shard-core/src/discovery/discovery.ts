import { Outline } from '@kiwano/geometry';
import { DEFAULT_SPACE } from '@kiwano/protocol';
import type { HostedSpaces, ZoneOutline } from '@kiwano/rpc/messages';
import { invariant } from '@kiwano/runtime/pure';
import type { Peer } from '../border/peer.ts';
import type { Space } from '../spaces/space.ts';
import type { HostDirectory } from './host-directory.ts';
import { Scouting } from './scouting.ts';
import { SURVEY_MS, Survey, type SurveyParts } from './survey.ts';

/** For a while after a shard is lost, its avatars turn up in other zones, and those must find each other fast. */
const ALERT_MS = 5000;
const ALERT_SURVEY_MS = 300;

type Parts = SurveyParts & { directory: HostDirectory };

/**
 * Finds the shards that this one must exchange avatars with. Only `default` is surveyed, and the spaces that the
 * directory says are shared.
 */
export class Discovery {
  readonly ofDefault: Survey;
  readonly #parts: Parts;
  readonly #scouting: Scouting;
  readonly #shared = new Map<Space, Survey>();
  readonly #newPeers = new WeakSet<Peer>();
  #alertUntilMs = -Infinity;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#scouting = new Scouting(parts.shape.createRegion());
    this.ofDefault = new Survey(parts, parts.table.spaces.default, this.#scouting);
  }

  /** The spaces other than `default` in which both this shard and a peer host somebody. */
  get sharedSpaces(): Iterable<Space> {
    return this.#shared.keys();
  }

  isShared(space: Space): boolean {
    return this.#shared.has(space);
  }

  link(peer: Peer): void {
    this.#newPeers.add(peer);
  }

  noteLoss({ id }: Peer): void {
    this.#parts.directory.noteStatus(id, undefined);
    this.#alertUntilMs = this.#parts.time.nowMs + ALERT_MS;
    for (const space of this.#shared.keys()) this.#review(space);
  }

  noteChange(): void {
    for (const survey of this.#surveys()) survey.zoneChanged = true;
  }

  receiveSpaces(peer: Peer, news: HostedSpaces): void {
    const { added, removed } = news;
    this.#parts.directory.receive(peer, news);
    for (const name of removed) peer.zones.delete(name);
    for (const name of [...added, ...removed]) {
      const space = this.#parts.table.spaces.get(name);
      if (!space) continue;
      this.#shared.get(space)?.forget(peer);
      this.#review(space);
    }
  }

  receiveOutline(peer: Peer, { space: name, boxes, slicedAlongY, hosted, x, y }: ZoneOutline): void {
    if (name !== DEFAULT_SPACE && !peer.spaces.has(name)) return;
    const old = peer.zones.get(name)?.outline;
    const outline = boxes.length > 0 ? new Outline(boxes, slicedAlongY) : undefined;
    if (outline) peer.zones.set(name, { outline, hosted, x, y });
    else peer.zones.delete(name);
    const space = this.#parts.table.spaces.get(name);
    if (space) (space.isDefault ? this.ofDefault : this.#shared.get(space))?.noteOutline(outline, old);
  }

  /** Writes which spaces this shard has entered or left. If it returns true, the peers' packets must be sent next. */
  announceSpaces(): boolean {
    const { table, directory } = this.#parts;
    const { hostingChanged } = table.spaces;
    for (const space of hostingChanged) this.#review(space);
    const written = directory.announce(hostingChanged);
    hostingChanged.clear();
    return written;
  }

  /** Returns whether any scouts were chosen anew. */
  survey(): boolean {
    const { time } = this.#parts;
    invariant(time.phase === 'borders', 'a survey reads the graph of this tick');
    const everyMs = time.nowMs < this.#alertUntilMs ? ALERT_SURVEY_MS : SURVEY_MS;
    return this.#surveys()
      .map((survey) => survey.run(everyMs))
      .includes(true);
  }

  /** Puts the outlines that are due in the peer's outbox, and returns whether a status must go with them. */
  offer(peer: Peer): boolean {
    let offered = this.ofDefault.offer(peer);
    // Its first status came from between two ticks, and all must agree on which shards are active.
    if (this.#newPeers.delete(peer)) offered = true;
    for (const [space, survey] of this.#shared) if (peer.hostsIn(space) && survey.offer(peer)) offered = true;
    return offered;
  }

  #surveys(): Survey[] {
    return [this.ofDefault, ...this.#shared.values()];
  }

  #review(space: Space): void {
    const { peers } = this.#parts;
    if (space.hostedCount === 0 || peers.hostingIn(space).length === 0) {
      if (this.#shared.delete(space)) for (const peer of peers.values()) peer.scouts.delete(space);
    } else if (!this.#shared.has(space)) this.#shared.set(space, new Survey(this.#parts, space, this.#scouting));
  }
}
