const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Notes a number in `private`, and tells the avatar's own client, unless a number before it is missing. */
function count(avatar, kind, number) {
  if (number !== (avatar.private[kind] ?? 0) + 1) throw new Error(`${kind} ${number} came out of turn`);
  avatar.update({ private: { ...avatar.private, [kind]: number } });
  avatar.send({ kind, number });
  return number;
}

export default {
  join(avatar) {
    avatar.update({ groups: ['all'], private: {}, trusted: avatar.id, featured: avatar.id.startsWith('star') });
  },
  input(avatar, number) {
    count(avatar, 'input', number);
  },
  calls: {
    async count(avatar, number) {
      const counted = count(avatar, 'call', number);
      await pause(30);
      return counted;
    },
    poke: (_, { target, number }, world) =>
      // As with `orUnsaved` in the test, the hook has run.
      world
        .ask(target, 'poke', number)
        .catch((error) => (/has not stored it/.test(error.message) ? number : Promise.reject(error))),
  },
  asks: {
    async poke(avatar, number) {
      await pause(10);
      return count(avatar, 'ask', number);
    },
  },
};
