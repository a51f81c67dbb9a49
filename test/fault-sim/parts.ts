import type { Dice } from './dice.ts';

/** What a world uses beyond one plain space. Each part costs time, so a seed has only some, and many have none. */
export interface Parts {
  spaces: boolean;
  /** The near rule, and the server's fields changed in play. */
  sight: boolean;
}

export const NO_PARTS: Parts = { spaces: false, sight: false };

export function drawParts(dice: Dice): Parts {
  if (dice.chance(0.35)) return NO_PARTS;
  const roll = dice.next();
  return { spaces: roll < 0.7, sight: roll > 0.35 };
}

/** The flags of the near rule. */
export function drawNear(dice: Dice) {
  if (dice.chance(0.5)) return {};
  return { nearCount: dice.pick([1, 3, 8, 20]), nearRadius: dice.pick([undefined, undefined, 3, 30]) };
}
