import { type HopSearch, Outline, type WorldShape } from '@kiwano/geometry';
import type { Point } from '@kiwano/protocol';
import type { Peer } from '../border/peer.ts';
import type { Peers } from '../border/peers.ts';
import type { NearRule } from '../near/near-rule.ts';
import type { ShardSettings } from '../settings.ts';
import type { Space } from '../spaces/space.ts';
import type { SpaceGraphs } from '../spaces/space-graphs.ts';
import type { AvatarTable } from '../table/avatar-table.ts';
import type { ShardTime } from '../time.ts';
import type { Scouting } from './scouting.ts';

/** Borders follow a moving crowd by themselves. Outlines only add new contacts, so they need not come every tick. */
export const SURVEY_MS = 1000;

/** By the gap to the receiver, in zone diameters: what part of the corners it gets, and how often. */
const TIERS = [
  { upToGap: 0, thinning: 1, everyMs: 300 },
  { upToGap: 1, thinning: 2, everyMs: 1000 },
  { upToGap: 3, thinning: 4, everyMs: 2000 },
  { upToGap: Infinity, thinning: 8, everyMs: 4000 },
];

export interface SurveyParts {
  settings: ShardSettings;
  time: ShardTime;
  table: AvatarTable;
  shape: WorldShape;
  graph: SpaceGraphs;
  search: HopSearch;
  peers: Peers;
  near: NearRule;
}

/** What one peer was last sent, and when to look again at whether it is due more. */
interface Sent {
  outline: Outline | undefined;
  corners: number;
  atMs: number;
  offerAtMs: number;
}

/** Whether a zone has spread well beyond an older outline of it, as after a teleport or a merge. */
function hasOutgrown({ bounds: now }: Outline, { bounds: old }: Outline): boolean {
  const margin = (old[2] - old[0] + old[3] - old[1]) / 8;
  return now[0] < old[0] - margin || now[1] < old[1] - margin || now[2] > old[2] + margin || now[3] > old[3] + margin;
}

/** Keeps the outline of this shard's zone in one space, passes it to peers, and picks from theirs whom to contact. */
export class Survey {
  outline: Outline | undefined;
  /** In steps. */
  barycenter: Point = { x: 0, y: 0 };
  zoneChanged = false;
  readonly #parts: SurveyParts;
  readonly #space: Space;
  readonly #scouting: Scouting;
  readonly #sent = new WeakMap<Peer, Sent>();
  #surveyedMs = -Infinity;
  #outlinedCount = 0;
  #contactsChanged = false;

  constructor(parts: SurveyParts, space: Space, scouting: Scouting) {
    this.#parts = parts;
    this.#space = space;
    this.#scouting = scouting;
  }

  noteOutline(now: Outline | undefined, old: Outline | undefined): void {
    // A zone that has just appeared somewhere may hold a missing neighbor now.
    if (now && (!old || hasOutgrown(now, old))) this.#surveyedMs = -Infinity;
    this.#contactsChanged = true;
  }

  /** The peer has left the space, and needs the outline again if it returns. */
  forget(peer: Peer): void {
    this.#sent.delete(peer);
    peer.scouts.delete(this.#space);
  }

  /** Returns whether the scouts were chosen anew. */
  run(everyMs: number): boolean {
    const { nowMs } = this.#parts.time;
    const { hostedCount } = this.#space;
    const bornOrEmptied = hostedCount > 0 !== (this.outline !== undefined);
    // A split, a merge or a rush changes the zone at a stroke.
    const resized = Math.abs(hostedCount - this.#outlinedCount) > this.#outlinedCount / 8;
    const due = (this.zoneChanged || this.#contactsChanged) && (resized || nowMs - this.#surveyedMs >= everyMs - 1);
    if (!bornOrEmptied && !due) return false;

    if (bornOrEmptied || this.zoneChanged) this.#drawOutline();
    for (const peer of this.#parts.peers.values()) peer.scouts.delete(this.#space);
    if (this.outline) this.#scouting.run(this.#parts, this.#space, this.outline);
    this.#surveyedMs = nowMs;
    this.zoneChanged = this.#contactsChanged = false;
    return true;
  }

  /** Puts the outline in the peer's outbox if it is due, and returns whether it did. */
  offer(peer: Peer): boolean {
    const { settings } = this.#parts;
    const { nowMs } = this.#parts.time;
    const { outline } = this;
    const { name } = this.#space;
    const sent = this.#sent.get(peer) ?? { outline: undefined, corners: 0, atMs: 0, offerAtMs: 0 };
    // What is due can change only with a survey, or as time passes for an outline that the peer lacks.
    if (this.#surveyedMs !== nowMs && nowMs < sent.offerAtMs) return false;
    this.#sent.set(peer, sent);
    // An idle shard is as good as far away, but must have every outline by the time that it is recruited.
    const theirs = peer.zones.get(name)?.outline;
    const gap = peer.bordering ? 0 : outline && theirs ? outline.gapTo(theirs) : Infinity;
    const tier = TIERS.find(({ upToGap }) => gap <= upToGap) as (typeof TIERS)[number];
    const waitedMs = nowMs - sent.atMs;
    sent.offerAtMs =
      outline === sent.outline || waitedMs >= tier.everyMs ? nowMs + SURVEY_MS : sent.atMs + tier.everyMs;
    const corners = Math.max(4, settings.outlineResolution / tier.thinning);
    if (outline === sent.outline && (!outline || corners <= sent.corners)) return false;
    if (outline && sent.outline && waitedMs < tier.everyMs && !hasOutgrown(outline, sent.outline)) return false;

    peer.outbox.outlines.push({
      space: name,
      boxes: [...(outline?.coarsened(corners).boxes ?? [])],
      slicedAlongY: outline?.slicedAlongY ?? false,
      hosted: this.#outlinedCount,
      ...this.barycenter,
    });
    Object.assign(sent, { outline, corners, atMs: nowMs });
    return true;
  }

  #drawOutline(): void {
    const { table, graph, shape, settings } = this.#parts;
    const slots = table.hostedSlotsIn(this.#space);
    this.#outlinedCount = slots.length;
    this.outline = slots.length > 0 ? Outline.of(graph.metric.surface, slots, settings.outlineResolution) : undefined;
    if (slots.length > 0) this.barycenter = shape.barycenterOf(table, slots);
  }
}
