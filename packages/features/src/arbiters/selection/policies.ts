import type { Policy } from '@kiwano/protocol';

/** A candidate as the requester sees it. The squared distances are on the map, and with height. */
export interface Prospect {
  capacity: number;
  free: number;
  flat: number;
  deep: number;
}

type Order = <Item extends Prospect>(prospects: Item[], random: () => number) => Item[];

function byScore(score: (prospect: Prospect) => number): Order {
  return (prospects) => prospects.sort((a, b) => score(a) - score(b) || a.flat - b.flat);
}

/** The median first, and then outward. */
function central(distance: 'flat' | 'deep'): Order {
  return (prospects) => {
    const sorted = prospects.sort((a, b) => a[distance] - b[distance]);
    return sorted.map((_, turn) => sorted[(sorted.length >> 1) + (turn % 2 === 0 ? turn / 2 : -(turn + 1) / 2)]);
  };
}

const shuffled: Order = (prospects, random) => {
  for (let left = prospects.length; left > 1; left--) {
    const drawn = Math.floor(random() * left);
    [prospects[drawn], prospects[left - 1]] = [prospects[left - 1], prospects[drawn]];
  }
  return prospects;
};

/** Each puts the candidates in the order in which it would try them. */
export const ORDERS: Record<Policy, Order> = {
  fittest: byScore(({ free }) => -free),
  random: shuffled,
  nearest: byScore(({ flat }) => flat),
  'nearest-3d': byScore(({ deep }) => deep),
  outermost: byScore(({ flat }) => -flat),
  'outermost-3d': byScore(({ deep }) => -deep),
  central: central('flat'),
  'central-3d': central('deep'),
  // The pull of a mass, but for the factors that all candidates share.
  'mass-static': byScore(({ capacity, deep }) => -capacity / (deep + 1)),
  'mass-dynamic': byScore(({ free, deep }) => -free / (deep + 1)),
};
