import { toSteps } from '@kiwano/protocol';
import type { Avatar, ShardContext } from '@kiwano/shard-core';
import type { FindRequest, Seen, Surroundings, Whereabouts } from '../messages.pb.ts';
import { linksOf, Paths } from './paths.ts';

type Parts = Pick<ShardContext, 'table' | 'graph' | 'triangulator' | 'views' | 'viewRules' | 'routes'>;

/** Answers questions between ticks from what the last one left behind. It changes nothing, and no tick works for it. */
export class Inspector {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Undefined unless the avatar is hosted here. */
  find({ id, withView, target }: FindRequest): Whereabouts | undefined {
    const { table, triangulator, routes } = this.#parts;
    const avatar = table.get(id);
    if (!avatar?.hosting) return undefined;
    const ticked = triangulator.usable && !table.needsCatchUp[avatar.slot];
    return {
      record: { ...avatar.asHostedRecord(), space: avatar.space.name },
      proxyLinked: !routes.of(avatar.slot).away,
      surroundings: withView && ticked ? this.#surroundings(avatar, table.get(target)) : undefined,
    };
  }

  hosted(): Avatar[] {
    const { table } = this.#parts;
    return Array.from(table.hostedSlots(), (slot) => table.bySlot[slot]);
  }

  /** The links among these hosted avatars, each once, as pairs of places in the list. */
  linksAmong(avatars: Avatar[]): number[] {
    const { graph, triangulator } = this.#parts;
    if (!triangulator.usable) return [];
    const places = new Map(avatars.map(({ slot }, place) => [slot, place]));
    const pairs: number[] = [];
    for (const [slot, place] of places) {
      for (const other of linksOf(graph, slot)) {
        const otherPlace = places.get(other) ?? -1;
        if (otherPlace > place) pairs.push(place, otherPlace);
      }
    }
    return pairs;
  }

  #surroundings(avatar: Avatar, target: Avatar | undefined): Surroundings {
    const { table, graph, views } = this.#parts;
    const { k, range } = avatar.space;
    const idOf = (slot: number): string => table.bySlot[slot].id;
    // The out-border ends k + 1 edges away, and with it what this shard knows of the triangulation.
    const paths = new Paths(graph, avatar.slot, k + 1, 'links');
    const neighbors = new Set(views.neighborsOf(avatar));
    const view = views.of(avatar).map((other): Seen => {
      const { id, x, y, slot } = other;
      const way = paths.to(slot).slice(0, -1);
      const via = way.length > 0 ? idOf(way[way.length - 1]) : '';
      const lingering = !neighbors.has(id);
      const reason = lingering ? 'lingering' : this.#whySeen(avatar, other, way.length);
      return { id, x, y, lingering, hops: way.length, via, reason };
    });

    const path = target ? paths.to(target.slot) : [];
    const withinK = path.length > 0 && path.length <= k + 1;
    const cutPath = target && !withinK ? new Paths(graph, avatar.slot, k, 'edges').to(target.slot) : [];
    const cuts = cutPath
      .slice(1)
      .flatMap((slot, place) => (linksOf(graph, cutPath[place]).includes(slot) ? [] : place));
    return { k, range, view, path: path.map(idOf), cutPath: cutPath.map(idOf), cuts };
  }

  /** `hops` is 0 if it is more than k + 1. */
  #whySeen(viewer: Avatar, other: Avatar, hops: number): string {
    const { graph, viewRules } = this.#parts;
    const { k, range } = viewer.space;
    const inRange = range === undefined || !graph.metric.rangeTest(toSteps(range))(viewer.slot, other.slot);
    if (other.unlinked) return 'featured';
    if (hops > 0 && hops <= k && inRange) return 'neighbor';
    if (viewRules.some((rule) => rule.pins?.(viewer, other))) return 'pinned';
    return viewer.unlinked ? 'featured' : viewer.space.near ? 'near' : 'neighbor';
  }
}
