import { globalNeighbors, offsetPoints, shapeOf } from '@kiwano/geometry';
import { toSteps } from '@kiwano/protocol';
import type { Fleet } from './fleet.ts';
import type { Identity } from './identity.ts';
import type { Login } from './login.ts';
import type { Viewer } from './viewer.ts';

/** The first view that is not what one triangulation of all gives, with the performers added. */
export function neighborhoodFault(fleet: Fleet, online: Login[]) {
  const { k, range = Infinity, hopHz, geometry } = fleet.settings;
  const identities = online.map(({ identity }) => identity);
  const crowd = identities.filter(({ featured }) => !featured);
  const performers = identities.filter(({ featured }) => featured);
  const sets = globalNeighbors(crowd, k, toSteps(range), geometry);
  const rings = hopHz && Array.from({ length: k }, (_, hop) => globalNeighbors(crowd, hop + 1, Infinity, geometry));
  const byGateway = new Map<Viewer, Set<Identity>>();
  for (const { identity, socket, onGateway } of online) {
    const { view } = socket;
    const index = crowd.indexOf(identity);
    const around = index < 0 ? aroundPerformer(fleet, identity, crowd, view) : sets[index].map((other) => crowd[other]);
    const expected = [...around, ...performers.filter((other) => other !== identity)];
    if (onGateway) {
      byGateway.set(socket, new Set([...(byGateway.get(socket) ?? []), ...expected]));
      continue;
    }
    // Links give a hop only to those who take part in them.
    const hopOf = (other) =>
      index < 0 || other.featured
        ? view.get(other.id)?.hop
        : rings && 1 + rings.findIndex((ring) => ring[index].includes(crowd.indexOf(other)));
    const fault = socket.viewFault(expected, hopOf);
    if (fault) return fault;
  }
  // A gateway is told of all whom its avatars see, except its own.
  return Array.from(byGateway, ([gateway, seen]) =>
    gateway.viewFault([...seen].filter(({ login }) => login.socket !== gateway)),
  ).find(Boolean);
}

/** The avatar nearest to a performer, and that one's neighbors. Of several that are as near, the view may have any. */
function aroundPerformer(fleet: Fleet, performer, crowd, view: Viewer['view']) {
  const { k, range = Infinity, geometry } = fleet.settings;
  const graph = shapeOf(geometry).createGraph();
  graph.follow(offsetPoints([...crowd, performer]));
  const ways = crowd.map((_, at) => Math.sqrt(graph.squaredLength(at, crowd.length)));
  const least = Math.min(...ways);
  const sets = globalNeighbors(crowd, k, Infinity, geometry);
  const choices = [...crowd.keys()]
    .filter((at) => ways[at] <= least * (1 + 1e-12) + (fleet.sphere ? 0.1 : 0))
    .map((at) => [at, ...sets[at]].map((other) => crowd[other]))
    .map((seen) => seen.filter((other) => fleet.distance(performer, other) <= toSteps(range)));
  const inView = crowd.filter(({ id }) => view.has(id)).length;
  return choices.find((seen) => seen.length === inView && seen.every(({ id }) => view.has(id))) ?? choices[0] ?? [];
}
