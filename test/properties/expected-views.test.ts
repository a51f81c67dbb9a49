import { toSteps } from '@kiwano/protocol';
import { expect, test } from 'vitest';
import { seededRandom } from '../../packages/loadgen/src/models/seeded-random.ts';
import { expectedViews } from '../../packages/loadgen/src/run/expected-views.ts';
import { viewsByBruteForce } from '../support/sight-rule.ts';

const CROWDS = {
  scattered: (random) => ({ x: toSteps(40 * random()), y: toSteps(40 * random()) }),
  'on one spot': () => ({ x: 7, y: 7 }),
  'on a line': (_, i) => ({ x: 100 * i, y: 0 }),
};

test.each(['plane', 'sphere'].flatMap((geometry) => Object.keys(CROWDS).map((crowd) => [geometry, crowd])))(
  'what --verify expects with the near rule is what brute force gives: %s, %s',
  (geometry, crowd) => {
    const random = seededRandom(5);
    const avatars = Array.from({ length: 24 }, (_, i) => ({ id: `a${i}`, ...CROWDS[crowd](random, i) }));
    for (const [count, radius, range] of [[8], [12, 9], [30, 20, 11]]) {
      const views = expectedViews(avatars, { geometry, k: 1, range, near: { count, radius } });
      expect(new Map(views.map((view, i) => [avatars[i].id, view.map((other) => avatars[other].id).sort()]))).toEqual(
        viewsByBruteForce(avatars, { geometry, k: 1, range, nearCount: count, nearRadius: radius }),
      );
    }
  },
);
