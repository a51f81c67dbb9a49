import type { Shot } from './camera.ts';
import type { Surface } from './surface.ts';

/** The camera frames the crowd without this share on each side, or one stray would shrink all others to a spot. */
const STRAYS = 0.03;
const BOUNDS_SAMPLE = 1000;
const MIN_SPAN = 24;

/** In meters. A wider crowd has no middle but its mean. */
const CONTINENT = 5e6;

function span(values: Float64Array): [number, number] {
  const sorted = values.sort();
  const strays = Math.floor(sorted.length * STRAYS);
  const [least, most] = [sorted[strays], sorted[sorted.length - 1 - strays]];
  const margin = Math.max((most - least) * 0.08, (MIN_SPAN - (most - least)) / 2);
  return [least - margin, most + margin];
}

/** What shows a crowd whole. It is not empty. */
export function shotOf(surface: Surface, x: Float64Array, y: Float64Array): Shot {
  const middle = surface.middleOf(x, y);
  const around = surface.around(middle);
  const stride = Math.ceil(x.length / BOUNDS_SAMPLE);
  const sample = Array.from({ length: Math.ceil(x.length / stride) }, (_, i) =>
    around.offsetOf({ x: x[i * stride], y: y[i * stride] }),
  );
  const [[left, right], [bottom, top]] = (['x', 'y'] as const).map((axis) =>
    span(Float64Array.from(sample, (one) => one[axis])),
  );
  const planetWide = surface.geometry === 'sphere' && right - left > CONTINENT;
  const at = planetWide ? middle : around.walk((left + right) / 2, (bottom + top) / 2);
  return { at, width: right - left, height: top - bottom };
}
