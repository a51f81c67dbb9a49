import type { Point, Points } from './points.ts';

/** Points looked at for each strip, to find cuts that follow the crowd. */
const SAMPLES_A_STRIP = 8;

type Box = [minX: number, minY: number, maxX: number, maxY: number];

function union(boxes: readonly number[], from: number, to: number): Box {
  const box: Box = [Infinity, Infinity, -Infinity, -Infinity];
  for (let at = 4 * from; at < 4 * to; at += 4) {
    for (const axis of [0, 1]) {
      box[axis] = Math.min(box[axis], boxes[at + axis]);
      box[axis + 2] = Math.max(box[axis + 2], boxes[at + axis + 2]);
    }
  }
  return box;
}

/** Half of the cuts part equal counts, so dense places are drawn finely; half part equal widths, for the outskirts. */
function chooseCuts(along: Float64Array, slots: Int32Array, strips: number): Float64Array {
  const samples = Math.min(slots.length, SAMPLES_A_STRIP * strips);
  const sorted = Float64Array.from(
    { length: samples },
    (_, i) => along[slots[Math.floor((i * slots.length) / samples)]],
  ).sort();
  const byCount = strips >> 1;
  const byWidth = strips - 1 - byCount;
  return Float64Array.from({ length: strips - 1 }, (_, i) =>
    i < byCount
      ? sorted[Math.floor(((i + 1) * samples) / (byCount + 1))]
      : sorted[0] + ((sorted[samples - 1] - sorted[0]) * (i - byCount + 1)) / (byWidth + 1),
  ).sort();
}

function stripBoxes({ x, y }: Points, slots: Int32Array, along: Float64Array, strips: number): number[] {
  const cuts = chooseCuts(along, slots, strips);
  const boxes = Float64Array.from({ length: 4 * strips }, (_, i) => (i % 4 < 2 ? Infinity : -Infinity));
  for (let i = 0, strip = 0; i < slots.length; i++) {
    const slot = slots[i];
    // Slots come in spatial order, so the last strip is a good guess.
    while (strip > 0 && along[slot] < cuts[strip - 1]) strip--;
    while (strip < cuts.length && along[slot] >= cuts[strip]) strip++;
    const at = 4 * strip;
    if (x[slot] < boxes[at]) boxes[at] = x[slot];
    if (y[slot] < boxes[at + 1]) boxes[at + 1] = y[slot];
    if (x[slot] > boxes[at + 2]) boxes[at + 2] = x[slot];
    if (y[slot] > boxes[at + 3]) boxes[at + 3] = y[slot];
  }
  return [...boxes].filter(Number.isFinite);
}

/**
 * A concave polygon that covers a set of points: the set is sliced into parallel strips, and the
 * polygon runs round the tight box of each. Tests use the boxes alone, since no point lies between them.
 */
export class Outline {
  /** `minX, minY, maxX, maxY` of each strip, in order. */
  readonly boxes: readonly number[];
  readonly slicedAlongY: boolean;
  readonly bounds: Box;

  constructor(boxes: readonly number[], slicedAlongY: boolean) {
    this.boxes = boxes;
    this.slicedAlongY = slicedAlongY;
    this.bounds = union(boxes, 0, boxes.length / 4);
  }

  /** An outline of at most `corners` corners (4 or more), in time linear in `slots`, which is not empty. */
  static of(points: Points, slots: Int32Array, corners: number): Outline {
    const alongX = new Outline(stripBoxes(points, slots, points.x, corners >> 2), false);
    const alongY = new Outline(stripBoxes(points, slots, points.y, corners >> 2), true);
    return alongX.area() <= alongY.area() ? alongX : alongY;
  }

  get corners(): number {
    return this.boxes.length;
  }

  area(): number {
    const { boxes } = this;
    let sum = 0;
    for (let at = 0; at < boxes.length; at += 4) sum += (boxes[at + 2] - boxes[at]) * (boxes[at + 3] - boxes[at + 1]);
    return sum;
  }

  /** An outline of at most `corners` corners that covers this one. */
  coarsened(corners: number): Outline {
    if (corners >= this.corners) return this;
    const [have, want] = [this.corners >> 2, corners >> 2];
    const boundary = (strip: number): number => Math.floor((strip * have) / want);
    const boxes = Array.from({ length: want }, (_, strip) => union(this.boxes, boundary(strip), boundary(strip + 1)));
    return new Outline(boxes.flat(), this.slicedAlongY);
  }

  /** The corners in order: up one side of the strips and back down the other. */
  polygon(): Point[] {
    const there: Point[] = [];
    const back: Point[] = [];
    for (let at = 0; at < this.boxes.length; at += 4) {
      const [minX, minY, maxX, maxY] = this.boxes.slice(at, at + 4);
      const sides = [
        { x: maxX, y: minY },
        { x: minX, y: maxY },
      ];
      there.push({ x: minX, y: minY }, sides[this.slicedAlongY ? 1 : 0]);
      back.push(sides[this.slicedAlongY ? 0 : 1], { x: maxX, y: maxY });
    }
    return [...there, ...back.reverse()];
  }

  /** Zero for a point that it covers. */
  distanceTo({ x, y }: Point): number {
    const { boxes } = this;
    let least = Infinity;
    for (let at = 0; at < boxes.length; at += 4) {
      const dx = Math.max(boxes[at] - x, 0, x - boxes[at + 2]);
      const dy = Math.max(boxes[at + 1] - y, 0, y - boxes[at + 3]);
      least = Math.min(least, dx * dx + dy * dy);
    }
    return Math.sqrt(least);
  }

  /** The gap between the two outlines' bounds, in diagonals of this one's. */
  gapTo({ bounds: other }: Outline): number {
    const [minX, minY, maxX, maxY] = this.bounds;
    const gap = Math.hypot(
      Math.max(other[0] - maxX, 0, minX - other[2]),
      Math.max(other[1] - maxY, 0, minY - other[3]),
    );
    return gap && gap / Math.hypot(maxX - minX, maxY - minY);
  }
}
