import { type DelaunayGraph, type HopSearch, Outline, type Point, type WorldShape } from '@kiwano/geometry';
import type { ZoneOutline } from '@kiwano/rpc/messages';
import { invariant } from '@kiwano/runtime/pure';
import type { Peer } from '../border/peer.ts';
import type { Peers } from '../border/peers.ts';
import type { ShardSettings } from '../settings.ts';
import type { AvatarTable } from '../table/avatar-table.ts';
import type { ShardTime } from '../time.ts';
import { Scouting } from './scouting.ts';

/** Borders follow a moving crowd by themselves. Outlines only add new contacts, so they need not come every tick. */
const SURVEY_MS = 1000;

/** For a while after a shard is lost, its avatars turn up in other zones, and those must find each other fast. */
const ALERT_MS = 5000;
const ALERT_SURVEY_MS = 300;

/** By the gap to the receiver, in zone diameters: what part of the corners it gets, and how often. */
const TIERS = [
  { upToGap: 0, thinning: 1, everyMs: 300 },
  { upToGap: 1, thinning: 2, everyMs: 1000 },
  { upToGap: 3, thinning: 4, everyMs: 2000 },
  { upToGap: Infinity, thinning: 8, everyMs: 4000 },
];

interface Parts {
  settings: ShardSettings;
  time: ShardTime;
  table: AvatarTable;
  shape: WorldShape;
  graph: DelaunayGraph;
  search: HopSearch;
  peers: Peers;
}

/** Whether a zone has spread well beyond an older outline of it, as after a teleport or a merge. */
function hasOutgrown({ bounds: now }: Outline, { bounds: old }: Outline): boolean {
  const margin = (old[2] - old[0] + old[3] - old[1]) / 8;
  return now[0] < old[0] - margin || now[1] < old[1] - margin || now[2] > old[2] + margin || now[3] > old[3] + margin;
}

/** Keeps this zone's outline, passes it to the other shards, and picks from theirs whom to contact. */
export class Discovery {
  outline: Outline | undefined;
  /** In steps. */
  barycenter: Point = { x: 0, y: 0 };
  readonly #parts: Parts;
  readonly #scouting: Scouting;
  #surveyedMs = -Infinity;
  #outlinedCount = 0;
  #alertUntilMs = -Infinity;
  #zoneChanged = false;
  #contactsChanged = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#scouting = new Scouting(parts.shape.createRegion());
  }

  noteLoss(): void {
    this.#alertUntilMs = this.#parts.time.nowMs + ALERT_MS;
  }

  noteChange(): void {
    this.#zoneChanged = true;
  }

  receive(peer: Peer, { boxes, slicedAlongY }: ZoneOutline): void {
    const old = peer.outline;
    peer.outline = boxes.length > 0 ? new Outline(boxes, slicedAlongY) : undefined;
    // A zone that has just appeared somewhere may hold a missing neighbor now.
    if (peer.outline && (!old || hasOutgrown(peer.outline, old))) this.#surveyedMs = -Infinity;
    this.#contactsChanged = true;
  }

  /** Returns whether the scouts were chosen anew. */
  survey(): boolean {
    invariant(this.#parts.time.phase === 'borders', 'a survey reads the graph of this tick');
    const { table } = this.#parts;
    const { nowMs } = this.#parts.time;
    const bornOrEmptied = table.hostedCount > 0 !== (this.outline !== undefined);
    const everyMs = nowMs < this.#alertUntilMs ? ALERT_SURVEY_MS : SURVEY_MS;
    // A split, a merge or a rush changes the zone at a stroke.
    const resized = Math.abs(table.hostedCount - this.#outlinedCount) > this.#outlinedCount / 8;
    const due = (this.#zoneChanged || this.#contactsChanged) && (resized || nowMs - this.#surveyedMs >= everyMs - 1);
    if (!bornOrEmptied && !due) return false;
    if (bornOrEmptied || this.#zoneChanged) this.#drawOutline();
    if (this.outline) this.#scouting.run(this.#parts, this.outline);
    this.#surveyedMs = nowMs;
    this.#zoneChanged = this.#contactsChanged = false;
    return true;
  }

  /** Puts the outline in the peer's outbox if it is due, and returns whether it did. */
  offer(peer: Peer): boolean {
    const { settings } = this.#parts;
    const { nowMs } = this.#parts.time;
    const { outline } = this;
    const sent = peer.sentOutline;
    // What is due can change only with a survey, or as time passes for an outline that the peer lacks.
    if (this.#surveyedMs !== nowMs && nowMs < peer.offerAtMs) return false;
    // An idle shard is as good as far away, but must have every outline by the time that it is recruited.
    const gap = peer.bordering ? 0 : outline && peer.outline ? outline.gapTo(peer.outline) : Infinity;
    const tier = TIERS.find(({ upToGap }) => gap <= upToGap) as (typeof TIERS)[number];
    peer.offerAtMs =
      outline === sent.of || nowMs >= sent.atMs + tier.everyMs ? nowMs + SURVEY_MS : sent.atMs + tier.everyMs;
    const corners = Math.max(4, settings.outlineResolution / tier.thinning);
    if (outline === sent.of && (!outline || corners <= sent.corners)) return false;
    if (outline && sent.of && nowMs - sent.atMs < tier.everyMs && !hasOutgrown(outline, sent.of)) return false;
    const boxes = [...(outline?.coarsened(corners).boxes ?? [])];
    peer.outbox.outline = { boxes, slicedAlongY: outline?.slicedAlongY ?? false };
    peer.sentOutline = { of: outline, corners, atMs: nowMs };
    return true;
  }

  #drawOutline(): void {
    const { table, graph, shape, settings } = this.#parts;
    const slots = table.hostedSlots();
    this.#outlinedCount = slots.length;
    this.outline = slots.length > 0 ? Outline.of(graph.surface, slots, settings.outlineResolution) : undefined;
    if (slots.length > 0) this.barycenter = shape.barycenterOf(table, slots);
  }
}
