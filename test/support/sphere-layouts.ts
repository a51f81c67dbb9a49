type Random = () => number;
type Layout = (index: number, count: number, random: Random) => [lng: number, lat: number];

const METER = 1 / 111_195;

const anywhere = (random: Random): [number, number] => [
  360 * random() - 180,
  (Math.asin(2 * random() - 1) * 180) / Math.PI,
];

/** People a meter apart, in rows of 70. */
const square = (i: number, lng: number, lat: number): [number, number] => [
  lng + ((i % 70) * METER) / Math.cos((lat * Math.PI) / 180),
  lat + Math.floor(i / 70) * METER,
];

/** Crowds in degrees, at every seam that a map has, and at the pole of the projection. */
export const SPHERE_LAYOUTS = {
  planet: (_, __, random) => anywhere(random),
  town: (_, __, random) => [2.3 + 0.05 * random(), 48.8 + 0.03 * random()],
  'square and planet': (i, _, random) => (i % 6 ? square(i, 139.7, 35.6) : anywhere(random)),
  'date line': (_, __, random) => [179.99 + 0.02 * random(), -16.8 + 0.02 * random()],
  'both poles': (i, _, random) => [360 * random() - 180, (i % 2 ? 1 : -1) * (90 - 0.001 * random())],
  'on the pole': (i, _, random) => (i % 10 ? [(i % 3) * 90, 90] : anywhere(random)),
  'one spot': () => [-0.1, 51.5],
  equator: (i, count) => [(360 * i) / count - 180, 0],
  meridian: (i) => [12, 40 + i * METER],
  'open Pacific': (i, _, random) => (i % 6 ? square(i, -123.4568, -0.000005) : anywhere(random)),
} satisfies Record<string, Layout>;

export type SphereLayoutName = keyof typeof SPHERE_LAYOUTS;
export const SPHERE_LAYOUT_NAMES = Object.keys(SPHERE_LAYOUTS) as SphereLayoutName[];

/** In steps. */
export function layOutOnSphere(name: SphereLayoutName, count: number, random: Random) {
  const prefix = Math.floor(random() * 1e6).toString(36);
  return Array.from({ length: count }, (_, i) => {
    const [lng, lat] = (SPHERE_LAYOUTS[name] as Layout)(i, count, random);
    return {
      id: `${prefix}-${i}`,
      x: Math.round((lng > 180 ? lng - 360 : lng) * 1e7) + 0,
      y: Math.round(lat * 1e7) + 0,
    };
  });
}
