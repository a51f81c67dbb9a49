import { expect, test } from 'vitest';
import { DEPARTURE_MEMORY_MS } from '../settings.ts';
import { ProxyRoutes } from './proxy-routes.ts';

test.each([4500, 5000, 9000])('a proxy that had no avatar here for %i ms gets its whole time to dial', (idleMs) => {
  const time = { nowMs: 0, patienceMs: 2300 };
  const routes = new ProxyRoutes({ settings: { resumeGraceMs: 4000 }, time });
  const run = (forMs) =>
    Array.from({ length: forMs / 100 }, () => {
      time.nowMs += 100;
      return routes.expire();
    }).flat();
  // An avatar has passed through, so the route is remembered.
  routes.expect('proxy').forwards.set(1, { atMs: DEPARTURE_MEMORY_MS });
  run(idleMs);

  const route = routes.expect('proxy');
  route.sessions.set(2, 'newcomer');
  routes.send(route, 'frames');
  expect([run(4500), route.unsent]).toEqual([[], ['frames']]);
  expect(run(100)).toEqual(['newcomer']);
});
