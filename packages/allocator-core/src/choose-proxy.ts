import { leastBy } from '@kiwano/geometry';
import type { ProxyReport } from '@kiwano/registry/pure';
import type { PlaceOrder } from './place-order.ts';

/** For the sake of a place, a proxy may hold this much more than the mean. */
const SLACK = 0.1;

type Candidate = ProxyReport & { expected: number };

/** Its avatars or sockets, counting clients on their way to it. */
const loadOf = ({ connections, avatars = 0, expected }: Candidate): number => Math.max(connections, avatars) + expected;

/** The accepting proxy with the least load. The first wins a tie. */
export function chooseProxy<Proxy extends Candidate>(candidates: readonly Proxy[]): Proxy | undefined {
  return leastBy(candidates, (proxy) => (proxy.accepting ? loadOf(proxy) : Infinity));
}

/** The accepting proxy that has the players around a place, or the nearest to that one which is not too full. */
export function chooseProxyAt<Proxy extends Candidate>(
  candidates: readonly Proxy[],
  order: PlaceOrder<Proxy>,
  key: string,
): Proxy | undefined {
  const lightest = chooseProxy(candidates);
  // Its first player gives it a place in the order.
  if (!lightest?.places?.length) return lightest;
  const accepting = candidates.filter((proxy) => proxy.accepting);
  const mean = accepting.reduce((sum, proxy) => sum + loadOf(proxy), 0) / accepting.length;
  // Among many proxies with few players, chance alone puts some further above the mean.
  const limit = mean + Math.max(SLACK * mean, Math.min(accepting.length - 2, 3 * Math.sqrt(mean)));
  const [first, last] = order.stretchOf(key);
  for (let wider = 0; wider < order.proxies.length; wider++) {
    // A proxy that is far below the mean is new, and can take over a stretch anywhere.
    if (wider === 2 && loadOf(lightest) < mean / 2) break;
    const near =
      wider === 0 ? order.proxies.slice(first, last + 1) : [order.proxies[first - wider], order.proxies[last + wider]];
    const chosen = chooseProxy(near.filter((proxy) => accepting.includes(proxy)));
    if (chosen && loadOf(chosen) <= limit) return chosen;
  }
  return lightest;
}
