import type { Avatar, ShardContext } from '@kiwano/shard-core';
import type { FindRequest, Seen, Surroundings, Whereabouts } from '../messages.pb.ts';
import { linksOf, Paths } from './paths.ts';

type Parts = Pick<ShardContext, 'settings' | 'table' | 'graph' | 'triangulator' | 'views' | 'routes'>;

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
      record: avatar.asRecord(),
      proxyLinked: routes.of(avatar.slot).linked,
      surroundings: withView && ticked ? this.#surroundings(avatar, table.get(target)) : undefined,
    };
  }

  /** In roughly spatial order. */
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
    const { table, graph, views, settings } = this.#parts;
    const { k, range } = settings;
    const idOf = (slot: number): string => table.bySlot[slot].id;
    // The out-border ends k + 1 edges away, and with it what this shard knows of the triangulation.
    const paths = new Paths(graph, avatar.slot, k + 1, 'links');
    const neighbors = new Set(views.neighborsOf(avatar));
    const view = views.of(avatar).map(({ id, x, y, slot }): Seen => {
      const way = paths.to(slot).slice(0, -1);
      const via = way.length > 0 ? idOf(way[way.length - 1]) : '';
      return { id, x, y, lingering: !neighbors.has(id), hops: way.length, via };
    });

    const path = target ? paths.to(target.slot) : [];
    const withinK = path.length > 0 && path.length <= k + 1;
    const cutPath = target && !withinK ? new Paths(graph, avatar.slot, k, 'edges').to(target.slot) : [];
    const cuts = cutPath
      .slice(1)
      .flatMap((slot, place) => (linksOf(graph, cutPath[place]).includes(slot) ? [] : place));
    return { k, range, view, path: path.map(idOf), cutPath: cutPath.map(idOf), cuts };
  }
}
