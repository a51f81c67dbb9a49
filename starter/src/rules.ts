// This runs on the server. Clients send only a direction, and the rules decide the rest.
import { defineRules, Refusal } from 'kiwano/server';
import { distance, EDGE, type Game, type Point, step } from './game.ts';

const GEM_POINTS = 1;

/** A random place at this distance from the center. */
function somewhere(radius: number): Point {
  const angle = Math.random() * 2 * Math.PI;
  return { x: radius * Math.cos(angle), y: radius * Math.sin(angle) };
}

/** A client can send anything. */
function directionOf(data: unknown): Point {
  const { x, y } = Object(data);
  if (!Number.isFinite(x) || !Number.isFinite(y)) throw new Refusal('an input needs the numbers x and y');
  return { x, y };
}

export default defineRules<Game>()({
  async join(avatar) {
    avatar.update({
      controlled: true,
      trusted: { name: avatar.claims.name ?? 'Guest', score: 0 },
      private: { gem: somewhere(EDGE / 2) },
    });
    await avatar.teleport(somewhere(1));
  },

  input(avatar, data) {
    avatar.move(step(avatar, directionOf(data)));
    if (distance(avatar, avatar.private.gem) > 1) return;
    avatar.update({
      trusted: { ...avatar.trusted, score: avatar.trusted.score + GEM_POINTS },
      private: { gem: somewhere(Math.random() * EDGE) },
    });
  },
});
