import { defineRules, Refusal } from 'kiwano/server';

/** The test changes this line. */
const EDITION: number = 1;

export default defineRules({
  join: (avatar) => avatar.update({ groups: avatar.state ? [avatar.state.team] : [], private: 0 }),
  move: (_, to) => Math.abs(to.x) < 1000,
  calls: {
    count(avatar) {
      avatar.update({ private: avatar.private + 1 });
      return { count: avatar.private, edition: EDITION };
    },
    cheat() {
      throw new Refusal('not in this game');
    },
  },
});
