import { hashText } from '@kiwano/geometry';
import type { ShardLink } from '@kiwano/proxy-core';

/** Rendezvous hashing: proxies with the same links choose alike, and a shard that comes or goes moves only its own share. */
export function keeperOf(group: string, links: Iterable<ShardLink>): ShardLink | undefined {
  const seed = hashText(group, 0);
  let best: ShardLink | undefined;
  let highest = -1;
  for (const link of links) {
    const score = hashText(link.id, seed);
    if (score > highest) [best, highest] = [link, score];
  }
  return best;
}
