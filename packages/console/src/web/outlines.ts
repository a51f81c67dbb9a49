import type { Point } from '../feed.ts';
import type { Crowd } from './crowd.ts';
import { GlobeCamera } from './globe-camera.ts';
import { NearestDots } from './nearest-dots.ts';
import type { Pen } from './pen.ts';

/** The grid has about this many nodes on any screen. */
const NODES = 12_000;

/** A zone ends this far from its last avatar, as a share of the screen's mean side. */
const REACH = 0.075;

const NOBODY = -1;

interface Ground {
  area: Path2D;
  border: Path2D;
}

/**
 * Paints each zone as the ground that is nearer to one of its avatars than to any other, so that zones never overlap.
 * It marches over the squares of a grid, and puts each border on the true midline, which lets it move smoothly.
 */
export class Outlines {
  readonly #nearest = new NearestDots();
  /** By node, a place in `#grounds`. */
  #owners = new Int16Array(0);
  #grounds: Ground[] = [];
  readonly #reach = REACH * Math.sqrt(NODES);

  draw(pen: Pen, crowd: Crowd): void {
    const { context, camera } = pen;
    const cellPixels = Math.sqrt((camera.width * camera.height) / NODES);
    if (crowd.columns.dots.length === 0 || cellPixels === 0) return;
    const colors = [...new Set(crowd.patches.map(({ color }) => color))];
    this.#grounds = colors.map(() => ({ area: new Path2D(), border: new Path2D() }));
    this.#nearest.update(crowd, camera, cellPixels);
    this.#assignOwners(crowd, colors);
    for (let row = 0; row < this.#nearest.rows - 1; row++) this.#traceRow(row);

    context.save();
    if (camera instanceof GlobeCamera && camera.showsHorizon) {
      pen.circle(camera.at, camera.radius);
      context.clip();
      context.beginPath();
    }
    context.scale(cellPixels, cellPixels);
    for (const [place, { area, border }] of this.#grounds.entries()) {
      Object.assign(context, { fillStyle: colors[place], globalAlpha: 0.1 }).fill(area);
      Object.assign(context, { strokeStyle: colors[place], globalAlpha: 0.5, lineWidth: 1.25 / cellPixels });
      context.stroke(border);
    }
    context.restore();
  }

  #assignOwners({ columns, patches }: Crowd, colors: string[]): void {
    const { dot, squaredDistance } = this.#nearest;
    const byDot = new Int16Array(columns.dots.length);
    for (const { start, zone, color } of patches) byDot.fill(colors.indexOf(color), start, start + zone.dots.length);
    if (this.#owners.length !== dot.length) this.#owners = new Int16Array(dot.length);
    const squaredReach = this.#reach ** 2;
    for (let node = 0; node < dot.length; node++)
      this.#owners[node] = squaredDistance[node] < squaredReach ? byDot[dot[node]] : NOBODY;
  }

  /** Squares with one owner join into a strip. */
  #traceRow(row: number): void {
    const { columns } = this.#nearest;
    const owners = this.#owners;
    for (let column = 0, stripStart = 0; column < columns; column++) {
      const node = row * columns + column;
      const owner = owners[node];
      const last = column === columns - 1;
      const below = node + columns;
      if (!last && owners[node + 1] === owner && owners[below] === owner && owners[below + 1] === owner) continue;
      if (column > stripStart) this.#grounds[owner]?.area.rect(stripStart, row, column - stripStart, 1);
      if (!last) this.#traceSquare([node, node + 1, below + 1, below]);
      stripStart = column + 1;
    }
  }

  /** Each run of corners with one owner gets the part between the crossings at its ends and their middle. */
  #traceSquare(corners: number[]): void {
    const crossings = corners.flatMap((node, side) => {
      const next = corners[(side + 1) % 4];
      return this.#owners[node] === this.#owners[next] ? [] : { side, at: this.#crossing(node, next) };
    });
    const mean = (axis: keyof Point): number => crossings.reduce((sum, { at }) => sum + at[axis], 0) / crossings.length;
    const middle = { x: mean('x'), y: mean('y') };
    for (const [place, entry] of crossings.entries()) {
      const exit = crossings[(place + 1) % crossings.length];
      const ground = this.#grounds[this.#owners[corners[exit.side]]];
      if (!ground) continue;
      for (const path of [ground.area, ground.border]) {
        path.moveTo(exit.at.x, exit.at.y);
        path.lineTo(middle.x, middle.y);
        path.lineTo(entry.at.x, entry.at.y);
      }
      for (let side = entry.side; side !== exit.side; ) {
        side = (side + 1) % 4;
        const { x, y } = this.#pointOf(corners[side]);
        ground.area.lineTo(x, y);
      }
    }
  }

  /** Where the border passes between two nodes. */
  #crossing(from: number, to: number): Point {
    const nearest = this.#nearest;
    const coast = this.#owners[from] === NOBODY || this.#owners[to] === NOBODY;
    const [a, b] = [this.#pointOf(from), this.#pointOf(to)];
    const level = (node: number, { x, y }: Point): number =>
      coast
        ? Math.sqrt(nearest.squaredDistance[node]) - this.#reach
        : nearest.squaredDistanceTo(x, y, nearest.dot[from]) - nearest.squaredDistanceTo(x, y, nearest.dot[to]);
    const [before, after] = [level(from, a), level(to, b)];
    const share = Math.min(1, Math.max(0, before / (before - after) || 0));
    return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
  }

  #pointOf(node: number): Point {
    const { columns } = this.#nearest;
    return { x: node % columns, y: Math.floor(node / columns) };
  }
}
