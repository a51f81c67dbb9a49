import { Dice } from './dice.ts';

/** What a world uses beyond one plain space. Each part costs time, so a seed has only some, and many have none. */
export interface Parts {
  spaces: boolean;
  /** The near rule, and the server's fields changed in play. */
  sight: boolean;
  rules: boolean;
  events: boolean;
  /** Clients move from proxy to proxy. */
  relocations: boolean;
}

/** Rules, events and relocations have dice of their own, so that a seed without them plays as it would if there were none. */
export function drawParts(dice: Dice, seed: number): Parts {
  const game = new Dice(~seed).next();
  const parts = {
    rules: game < 0.35,
    events: game > 0.1 && game < 0.45,
    relocations: new Dice(seed + 2 ** 30).chance(0.3),
  };
  if (dice.chance(0.35)) return { spaces: false, sight: false, ...parts };
  const roll = dice.next();
  return { spaces: roll < 0.7, sight: roll > 0.35, ...parts };
}

/** The flags of the near rule. */
export function drawNear(dice: Dice) {
  if (dice.chance(0.5)) return {};
  return { nearCount: dice.pick([1, 3, 8, 20]), nearRadius: dice.pick([undefined, undefined, 3, 30]) };
}
