import { type CrowdOptions, createCrowd } from './create-crowd.ts';
import type { Crowd } from './crowd.ts';
import { seededRandom } from './seeded-random.ts';
import { Tangent, UNITS_A_DEGREE } from './tangent.ts';

/** Where a crowd walks on the sphere: round one place, in degrees, or in towns all over the planet. */
export type Place = LatLng | 'planet';

type LatLng = { lat: number; lng: number };

export const ORIGIN: Place = { lat: 0, lng: 0 };

/** A model's units become meters from the place. On the planet, there are about as many towns as each has avatars. */
export function crowdOnSphere({ model, count, seed }: CrowdOptions, place: Place): Crowd {
  const random = seededRandom(seed);
  const anywhere = (): LatLng => ({ lat: (Math.asin(2 * random() - 1) * 180) / Math.PI, lng: 360 * random() - 180 });
  const size = place === 'planet' ? Math.ceil(Math.sqrt(count)) : count;
  const towns = Array.from({ length: Math.ceil(count / size) }, (_, town) => {
    const { lat, lng } = place === 'planet' ? anywhere() : place;
    return {
      flat: createCrowd({ model, count: Math.min(size, count - town * size), seed: seed + town }),
      tangent: new Tangent({ x: lng * UNITS_A_DEGREE, y: lat * UNITS_A_DEGREE }),
    };
  });
  const [x, y] = [new Float64Array(count), new Float64Array(count)];
  const settle = (index: number): void => {
    const { flat, tangent } = towns[Math.floor(index / size)];
    ({ x: x[index], y: y[index] } = tangent.walk(flat.x[index % size], flat.y[index % size]));
  };
  for (let index = 0; index < count; index++) settle(index);
  return {
    count,
    x,
    y,
    advance(index: number, seconds: number): void {
      towns[Math.floor(index / size)].flat.advance(index % size, seconds);
      settle(index);
    },
  };
}
