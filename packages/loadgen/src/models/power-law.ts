import type { Crowd } from './crowd.ts';
import { type Disc, DiscWalkers } from './disc-walkers.ts';

const AVATARS_PER_HOTSPOT = 1000;

/** Avatars a square unit in a hotspot's core. The same at every count, so that sizes compare like with like. */
const CORE_DENSITY = 1;

/** The widest walk, in core radii. Without a bound, one avatar would set the size of the world. */
const MAX_REACH = 16;

/** Hotspots keep this many core radii to themselves; there the density is down to a 27th. */
const CLEARANCE = 3;

/** Square units an avatar. The clearances fill a fifth of it, so a free place takes few draws. */
const AREA_PER_AVATAR = 16;

/** A hotspot's radius is that of its core. */
interface Hotspot extends Disc {
  cumulativeShare: number;
}

/**
 * The standard crowd. The n-th hotspot draws 1/n of what the first does. An avatar's reach from the
 * centre follows a Pareto law, which makes the density flat in the core and 1/r³ outside it.
 */
export function powerLawCrowd(count: number, random: () => number): Crowd {
  const hotspots = placeHotspots(count, random);
  return new DiscWalkers(count, random, (): Disc => {
    const draw = random();
    const { x, y, radius } = hotspots.find((hotspot) => draw < hotspot.cumulativeShare) ?? hotspots[0];
    return { x, y, radius: radius / (1 - random() * (1 - 1 / MAX_REACH)) };
  });
}

function placeHotspots(count: number, random: () => number): Hotspot[] {
  const total = Math.max(1, Math.round(count / AVATARS_PER_HOTSPOT));
  const weights = Array.from({ length: total }, (_, rank) => 1 / (rank + 1));
  const weightSum = weights.reduce((sum, weight) => sum + weight);
  const side = total === 1 ? 0 : Math.sqrt(count * AREA_PER_AVATAR);
  // The mean of 1/reach², which is what one avatar adds to the core, over 1/(π radius²).
  const coreShare = (1 - MAX_REACH ** -3) / (3 * (1 - 1 / MAX_REACH));
  const hotspots: Hotspot[] = [];
  let cumulativeShare = 0;
  for (const weight of weights) {
    const share = weight / weightSum;
    const radius = Math.sqrt((count * share * coreShare) / (Math.PI * CORE_DENSITY));
    let x: number;
    let y: number;
    do {
      x = (random() - 0.5) * side;
      y = (random() - 0.5) * side;
    } while (hotspots.some((other) => Math.hypot(other.x - x, other.y - y) < CLEARANCE * (other.radius + radius)));
    cumulativeShare += share;
    hotspots.push({ x, y, radius, cumulativeShare });
  }
  return hotspots;
}
