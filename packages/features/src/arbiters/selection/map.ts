import { fromVector, type Geometry, type Point, RADIUS, shapeOf, toVector, type Vector } from '@kiwano/geometry';

/** A flat map in hundredths of a unit or meter, with a position in steps at its origin. It keeps angles. */
export interface FlatMap {
  toMap(position: Point): Point;
  fromMap(point: Point): Point;
}

const QUARTER_TURN = 9e8;

const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

function stereographic(center: Point): FlatMap {
  const up = toVector(center.x, center.y);
  const east = toVector(center.x + QUARTER_TURN, 0);
  const north: Vector = [-up[2] * east[1], up[2] * east[0], up[0] * east[1] - up[1] * east[0]];
  return {
    toMap({ x, y }: Point): Point {
      const vector = toVector(x, y);
      // The antipode has no image, so the last kilometers around it share a small patch.
      const scale = (2 * RADIUS) / Math.max(1 + dot(vector, up), 1e-6);
      return { x: scale * dot(vector, east), y: scale * dot(vector, north) };
    },
    fromMap({ x, y }: Point): Point {
      const [u, v] = [x / RADIUS, y / RADIUS];
      const height = 1 - (u * u + v * v) / 4;
      return fromVector(...(up.map((part, axis) => height * part + u * east[axis] + v * north[axis]) as Vector));
    },
  };
}

export function mapAround(center: Point, geometry: Geometry | undefined): FlatMap {
  if (geometry === 'sphere') return stereographic(center);
  return {
    toMap: ({ x, y }: Point): Point => ({ x: x - center.x, y: y - center.y }),
    fromMap: ({ x, y }: Point): Point => ({ x: x + center.x, y: y + center.y }),
  };
}

export function centerOf(positions: readonly Point[], geometry: Geometry | undefined): Point {
  if (positions.length === 0) return { x: 0, y: 0 };
  const [x, y] = [Float64Array.from(positions, ({ x }) => x), Float64Array.from(positions, ({ y }) => y)];
  return shapeOf(geometry).barycenterOf({ x, y, size: x.length }, Int32Array.from(positions.keys()));
}
