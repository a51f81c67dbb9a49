type Random = () => number;
type Layout = (index: number, count: number, random: Random) => [x: number, y: number];

const circle = (turn: number, radius: number): [number, number] => [
  radius * Math.cos(2 * Math.PI * turn),
  radius * Math.sin(2 * Math.PI * turn),
];

/** Crowds in steps: ordinary ones, and those that break a plain Delaunay triangulation. */
export const LAYOUTS = {
  uniform: (_, __, random) => [random() * 1e4, random() * 1e4],
  hotspots: (i, _, random) => {
    const [x, y] = circle(random(), 300 / (1.02 - random()));
    return [x + (i % 3) * 4e4, y + (i % 3) ** 2 * 1e4];
  },
  islands: (i, _, random) => {
    const [x, y] = circle((i % 7) / 7, 1e7 + (i % 7) * 1e6);
    return [x + random() * 500, y + random() * 500];
  },
  spot: () => [0, 0],
  'spot and far bystanders': (i, _, random) => (i % 20 ? [9e9, -9e9] : [random() * 1e10, -random() * 1e10]),
  grid: (i) => [(i % 12) * 100, Math.floor(i / 12) * 100],
  'far grid': (i) => [3e9 + (i % 12) * 25, -3e9 + Math.floor(i / 12) * 25],
  queue: (i) => [i * 100, 0],
  'long diagonal queue': (i) => [i * 1e7, i * 1e7],
  'queue and bystander': (i, count) => (i ? [i * 100, 0] : [count * 50, 4e4]),
  stage: (i, count) => (i ? circle(i / count, 4e4) : [0, 0]),
} satisfies Record<string, Layout>;

export type LayoutName = keyof typeof LAYOUTS;
export const LAYOUT_NAMES = Object.keys(LAYOUTS) as LayoutName[];

export function layOut(name: LayoutName, count: number, random: Random) {
  const prefix = Math.floor(random() * 1e6).toString(36);
  return Array.from({ length: count }, (_, i) => {
    const [x, y] = (LAYOUTS[name] as Layout)(i, count, random);
    return { id: `${prefix}-${i}`, x: Math.round(x) + 0, y: Math.round(y) + 0 };
  });
}
