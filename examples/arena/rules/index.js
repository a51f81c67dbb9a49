// The game's rules, which run on every proxy. A client only says what its player wants.
import { defineRules, validated } from 'kiwano/server';
import { z } from 'zod';
import { BASES, mapOf } from '../page/maps.js';
import { FULL_HP, step } from '../page/physics.js';
import { hit, shoot } from './combat.js';
import { take } from './loot.js';
import { enterPortal } from './portal.js';

const Player = z.object({ name: z.string().trim().min(1).max(16), team: z.enum(Object.keys(BASES)) });
const Keys = z.object({ dx: z.number().min(-1).max(1), dy: z.number().min(-1).max(1) });

export default defineRules({
  async join(avatar) {
    avatar.update({ private: { gold: 0, readyAt: 0 } });
    // Only the server can set this field, and it has given the monster all that it needs.
    if (avatar.background) return true;

    const { success, data: player } = Player.safeParse(avatar.state);
    if (!success) return false;
    avatar.update({
      controlled: true,
      trusted: { ...player, hp: FULL_HP },
      groups: [player.team],
      visibleTo: [player.team, 'monsters'],
    });
    await avatar.teleport({ space: 'default', ...BASES[player.team] });
    return true;
  },

  input: validated(Keys, (avatar, keys) => avatar.move(step(mapOf(avatar.space), avatar, keys))),
  travel: () => false,
  object: () => false,
  calls: { shoot, take, enterPortal },
  asks: { hit },
});
