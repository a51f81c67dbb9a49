import { type Crowd, radiusFor } from './crowd.ts';
import { DiscWalkers } from './disc-walkers.ts';
import { FlashCrowd } from './flash-crowd.ts';
import { Flocks } from './flocks.ts';
import { powerLawCrowd } from './power-law.ts';
import { seededRandom } from './seeded-random.ts';

export const MODELS = ['uniform', 'power-law', 'flocking', 'flash-crowd'] as const;

export type Model = (typeof MODELS)[number];

export interface CrowdOptions {
  model: Model;
  count: number;
  seed: number;
}

/** The same options and the same calls to `advance` give the same positions. */
export function createCrowd({ model, count, seed }: CrowdOptions): Crowd {
  const random = seededRandom(seed);
  switch (model) {
    case 'uniform':
      return new DiscWalkers(count, random, () => ({ x: 0, y: 0, radius: radiusFor(count) }));
    case 'power-law':
      return powerLawCrowd(count, random);
    case 'flocking':
      return new Flocks(count, random);
    case 'flash-crowd':
      return new FlashCrowd(count, random);
  }
}
