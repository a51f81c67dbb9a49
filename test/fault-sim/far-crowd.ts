import { HALF_TURN, type Point } from '@kiwano/geometry';
import { internalArea, toSteps } from '@kiwano/protocol';
import { eastOf, holds } from './areas.ts';
import type { Fleet } from './fleet.ts';
import type { Identity } from './identity.ts';
import type { Viewer } from './viewer.ts';

/** What is wrong with a client's last grid, once nobody moves. An avatar has an `eye`. */
export function densityFault(fleet: Fleet, { name, density }: Viewer, online: Identity[], eye?: Point) {
  if (!density) return undefined;
  if (!density.grid) return `${name} has no grid`;
  const { area, columns, rows, counts } = density.grid;
  const { densityCell, positionGrid = 0, range = Infinity } = fleet.settings;
  const bounds = internalArea(area);
  // On the sphere the bounds are rounded, and the true size is a quarter turn that was halved some times.
  const height = toSteps(bounds.maxY - bounds.minY) / rows;
  const size = fleet.sphere ? HALF_TURN / 2 ** Math.round(Math.log2(HALF_TURN / height)) : height;
  const [minX, minY] = [bounds.minX, bounds.minY].map((edge) => Math.round(toSteps(edge) / size) * size);
  const length = fleet.distance({ x: 0, y: 0 }, { x: 0, y: size });
  if (columns > 32 || rows > 32 || counts.length !== columns * rows) return `${name} has ${columns} by ${rows} cells`;
  if (length < toSteps(Math.max(densityCell, positionGrid))) return `${name} has cells of ${length}`;

  const reach = eye ? toSteps(range) : Infinity;
  const cells = new Map<number, number[]>();
  for (const identity of online) {
    const { x, y } = identity.shown;
    const column = Math.floor(eastOf(fleet, minX, x) / size);
    const row = Math.floor(((fleet.sphere ? Math.min(y, HALF_TURN / 2 - 1) : y) - minY) / size);
    const cell = row * columns + column;
    const way = eye ? fleet.distance(eye, identity) : 0;
    if (column >= 0 && column < columns && row >= 0 && row < rows) cells.set(cell, [...(cells.get(cell) ?? []), way]);
    else if (holds(fleet, density.area, { x, y }) && way < reach - 3 * length)
      return `${name}'s grid ${JSON.stringify(area)} leaves out ${identity.id}`;
  }
  const wrong = counts.findIndex((count, cell) => {
    const ways = cells.get(cell);
    if (!ways || ways.some((way) => way > reach)) return count !== 0;
    return count !== ways.length && (count !== 0 || ways[0] < reach - 3 * length);
  });
  return wrong < 0 ? undefined : `${name} counts ${counts[wrong]} in cell ${wrong}, with [${cells.get(wrong) ?? ''}]`;
}
