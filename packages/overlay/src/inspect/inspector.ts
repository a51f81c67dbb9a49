import type { FindRequest, Seen, Surroundings, Whereabouts } from '@kiwano/rpc/messages';
import type { Avatar } from '../avatar.ts';
import type { ShardState } from '../shard-state.ts';
import { linksOf, Paths } from './paths.ts';

/** In steps. */
export type Resident = Readonly<Pick<Avatar, 'id' | 'x' | 'y' | 'featured'>>;

/** Answers questions between ticks from what the last one left behind. It changes nothing, and no tick works for it. */
export class Inspector {
  readonly #shard: ShardState;

  constructor(shard: ShardState) {
    this.#shard = shard;
  }

  /** Undefined unless the avatar is hosted here. */
  find({ id, withView, target }: FindRequest): Whereabouts | undefined {
    const { table, graphIsUsable } = this.#shard;
    const avatar = table.get(id);
    if (!avatar?.hosting) return undefined;
    const ticked = graphIsUsable && !table.needsCatchUp[avatar.slot];
    return {
      record: avatar.asRecord(),
      proxyLinked: avatar.hosting.route.linked,
      surroundings: withView && ticked ? this.#surroundings(avatar, table.get(target)) : undefined,
    };
  }

  /** In roughly spatial order. */
  residents(): Resident[] {
    const { table } = this.#shard;
    return Array.from(table.hostedSlots(), (slot) => table.bySlot[slot]);
  }

  /** The links among these hosted avatars, each once, as pairs of places in the list. */
  linksAmong(residents: Resident[]): number[] {
    const { table, graph, graphIsUsable } = this.#shard;
    if (!graphIsUsable) return [];
    const places = new Map(residents.map(({ id }, place) => [(table.get(id) as Avatar).slot, place]));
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
    const { table, graph, views, settings } = this.#shard;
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
