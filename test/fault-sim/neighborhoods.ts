import { type Geometry, globalNeighbors, offsetPoints, shapeOf } from '@kiwano/geometry';
import { recordOf } from '../../packages/features/src/spaces/store/space-store.ts';
import type { Member } from '../support/lockstep.ts';
import { viewsByBruteForce } from '../support/sight-rule.ts';
import type { Fleet } from './fleet.ts';
import type { Login } from './login.ts';
import type { Viewer } from './viewer.ts';

/** One triangulation of a whole space. The property tests hold it against brute force, which is too slow here. */
const linksOf = (crowd: Member[], k: number, geometry?: Geometry) => globalNeighbors(crowd, k, Infinity, geometry);

/** The first view that is not what the sight rule gives. */
export function neighborhoodFault(fleet: Fleet, online: Login[]) {
  const { k, hopHz, geometry } = fleet.settings;
  const byGateway = new Map<Viewer, Set<string>>();
  const identitiesOf = (ids: Iterable<string>) => Array.from(ids, (id) => fleet.identities.get(id));
  for (const name of new Set(online.map(({ identity }) => identity.space))) {
    const logins = online.filter(({ identity }) => identity.space === name);
    const space = recordOf(name, 0, fleet.spaceSettings.get(name));
    const members = logins.map(({ identity: { id, x, y }, fields, featured }) => ({
      ...fields,
      id,
      x,
      y,
      featured,
      space,
    }));
    const crowd = members.filter(({ featured }) => !featured);
    const views = viewsByBruteForce(members, fleet.settings, linksOf);
    const rings = hopHz && Array.from({ length: space.k ?? k }, (_, hop) => linksOf(crowd, hop + 1, geometry));
    const places = new Map(crowd.map(({ id }, index) => [id, index]));

    for (const { name: id, socket, onGateway } of logins) {
      const expected = views.get(id) ?? viewOfPerformer(fleet, id, members, socket.view);
      if (onGateway) {
        byGateway.set(socket, new Set([...(byGateway.get(socket) ?? []), ...expected]));
        continue;
      }
      // Links give a hop only to those who take part in them.
      const hopOf = (other) =>
        rings &&
        (1 + rings.findIndex((ring) => ring[places.get(id)]?.includes(places.get(other.id))) ||
          socket.view.get(other.id)?.hop);
      const fault = socket.viewFault(identitiesOf(expected), hopOf);
      if (fault) return `${fault}, in ${name}`;
    }
  }
  // A gateway is told of all whom its avatars see, except its own.
  return Array.from(byGateway, ([gateway, seen]) =>
    gateway.viewFault(identitiesOf(seen).filter(({ login }) => login.socket !== gateway)),
  ).find(Boolean);
}

/** A performer has links to the avatar nearest to it, and to that one's neighbors. Of several that are as near, any will do. */
function viewOfPerformer(fleet: Fleet, id: string, members: Member[], view: Viewer['view']) {
  const { settings, sphere } = fleet;
  const crowd = members.filter(({ featured }) => !featured);
  const performer = members.find((member) => member.id === id);
  const graph = shapeOf(settings.geometry).createGraph();
  graph.follow(offsetPoints([...crowd, performer]));
  const ways = crowd.map((_, at) => Math.sqrt(graph.squaredLength(at, crowd.length)));
  const least = Math.min(...ways);
  const sets = linksOf(crowd, performer.space.k ?? settings.k, settings.geometry);
  const nearest = [...crowd.keys()].filter((at) => ways[at] <= least * (1 + 1e-12) + (sphere ? 0.1 : 0));
  const asViewer = [...members.filter((member) => member !== performer), { ...performer, featured: false }];
  let expected: string[];
  for (const links of nearest.length > 0 ? nearest.map((at) => [at, ...sets[at]]) : [[]]) {
    expected = viewsByBruteForce(asViewer, settings, () => [...crowd.map(() => []), links]).get(id);
    if (expected.length === view.size && expected.every((other) => view.has(other))) break;
  }
  return expected;
}
