/** They stand far from the crowd, so that the fleet without rules has the same moves to pass on. */
const WALLS = Array.from({ length: 16 }, (_, i) => ({ a: { x: 1e6 + i, y: 0 }, b: { x: 1e6, y: 10 + i } }));

const turn = (a, b, c) => Math.sign((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
const crosses = (from, to, { a, b }) => turn(from, to, a) !== turn(from, to, b) && turn(a, b, from) !== turn(a, b, to);

/** The rules of `pnpm bench rules`. */
export default {
  move({ x, y }, to) {
    const from = { x, y };
    return !WALLS.some((wall) => crosses(from, to, wall));
  },
  calls: {
    /** It changes a field, so its result waits for Redis. */
    reload: (avatar, ammo) => void avatar.update({ private: { ammo } }),
    async shoot(_avatar, target, world) {
      const startMs = performance.now();
      await world.ask(target, 'hit');
      return performance.now() - startMs;
    },
  },
  asks: {
    hit: (avatar) => void avatar.update({ trusted: { hits: (avatar.trusted?.hits ?? 0) + 1 } }),
  },
};
