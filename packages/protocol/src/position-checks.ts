// The rules for what lies somewhere, in the public form. Each returns a whole sentence, or undefined for a good value.
import { about, checkCoordinate, checkMagnitude } from './checks.ts';
import { isJsonObject } from './json.ts';
import type { Limits } from './limits.ts';

/** In units or meters. It is more than any world is wide. */
export const MAX_RADIUS = 1e9;

type Fields = Partial<Record<string, unknown>>;

function checkPair(given: Fields, limits: Limits, x: string, y: string, lat: string, lng: string): string | undefined {
  const sphere = limits.geometry === 'sphere';
  const problem = sphere
    ? (about(lat, checkMagnitude(given[lat], 90)) ?? about(lng, checkMagnitude(given[lng], 180)))
    : (about(x, checkCoordinate(given[x], limits)) ?? about(y, checkCoordinate(given[y], limits)));
  if (!problem || given[sphere ? x : lat] === undefined) return problem;
  return `${problem}: this world is a ${limits.geometry}, so send ${sphere ? `${lat} and ${lng}` : `${x} and ${y}`}`;
}

export function checkPosition(given: object, limits: Limits): string | undefined {
  const { x, y } = given as Fields;
  // Every move of a gateway comes this way, and fields are slow to read by a name that varies.
  if (limits.geometry === 'plane' && !checkCoordinate(x, limits) && !checkCoordinate(y, limits)) return undefined;
  return checkPair(given as Fields, limits, 'x', 'y', 'lat', 'lng');
}

export function checkPlace(place: unknown, limits: Limits): string | undefined {
  if (!isJsonObject(place)) return 'place must be an object';
  const problem =
    checkPosition(place, limits) ??
    about(
      'radius',
      typeof place.radius === 'number' && place.radius <= 0
        ? 'must be above 0'
        : checkMagnitude(place.radius, MAX_RADIUS),
    );
  return problem && `place.${problem}`;
}

export function checkArea(area: unknown, limits: Limits): string | undefined {
  if (!isJsonObject(area)) return 'area must be an object';
  // Longitudes may be in either order, since an area can cross 180 degrees.
  const ordered = limits.geometry === 'sphere' ? ['Lat'] : ['X', 'Y'];
  let problem: string | undefined;
  for (const end of ['min', 'max']) problem ??= checkPair(area, limits, `${end}X`, `${end}Y`, `${end}Lat`, `${end}Lng`);
  for (const axis of ordered) {
    if (!problem && Number(area[`min${axis}`]) > Number(area[`max${axis}`]))
      problem = `min${axis} must not be above max${axis}`;
  }
  return problem && `area.${problem}`;
}
