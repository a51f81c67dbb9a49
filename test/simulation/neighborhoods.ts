import { globalNeighbors, offsetPoints } from '@kiwano/geometry';
import { toSteps } from '@kiwano/protocol';
import type { Fleet } from './fleet.ts';
import type { Player } from './player.ts';

/** The first view that is not what one triangulation of all gives, with the performers added. */
export function neighborhoodFault(fleet: Fleet, online: Player[]) {
  const { k, range = Infinity, hopHz, geometry } = fleet.settings;
  const identities = online.map(({ identity }) => identity);
  const crowd = identities.filter(({ featured }) => !featured);
  const performers = identities.filter(({ featured }) => featured);
  const sets = globalNeighbors(crowd, k, toSteps(range), geometry);
  const rings = hopHz && Array.from({ length: k }, (_, hop) => globalNeighbors(crowd, hop + 1, Infinity, geometry));
  for (const player of online) {
    const { identity, view } = player;
    const index = crowd.indexOf(identity);
    const around = index < 0 ? aroundPerformer(fleet, identity, crowd, view) : sets[index].map((other) => crowd[other]);
    // Links give a hop only to those who take part in them.
    const hopOf = (other) =>
      index < 0 || other.featured
        ? view.get(other.id)?.hop
        : rings && 1 + rings.findIndex((ring) => ring[index].includes(crowd.indexOf(other)));
    const fault = player.viewFault([...around, ...performers.filter((other) => other !== identity)], hopOf);
    if (fault) return fault;
  }
  return undefined;
}

/** The avatar nearest to a performer, and that one's neighbors. Of several that are as near, the view may have any. */
function aroundPerformer(fleet: Fleet, performer, crowd, view: Player['view']) {
  const { k, range = Infinity, geometry } = fleet.settings;
  const { x, y } = offsetPoints([...crowd, performer]);
  const ways = crowd.map((_, at) => fleet.distance({ x: x[at], y: y[at] }, { x: x[crowd.length], y: y[crowd.length] }));
  const least = Math.min(...ways);
  const sets = globalNeighbors(crowd, k, Infinity, geometry);
  const choices = [...crowd.keys()]
    .filter((at) => ways[at] <= least * (1 + 1e-12) + (fleet.sphere ? 0.1 : 0))
    .map((at) => [at, ...sets[at]].map((other) => crowd[other]))
    .map((seen) => seen.filter((other) => fleet.distance(performer, other) <= toSteps(range)));
  const inView = crowd.filter(({ id }) => view.has(id)).length;
  return choices.find((seen) => seen.length === inView && seen.every(({ id }) => view.has(id))) ?? choices[0] ?? [];
}
