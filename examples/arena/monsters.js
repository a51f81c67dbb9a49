// Monsters are a gateway's avatars. They shoot and are hit under the same rules as players.
import { randomUUID } from 'node:crypto';
import { connectGateway } from 'kiwano/client';
import { mapOf } from './page/maps.js';
import { angleTo, distance, MONSTER_HP, nearestInSight, step } from './page/physics.js';

const TURN_MS = 40;
const SHOOT_EVERY_MS = 1500;
const [SHOOTS_WITHIN, KEEPS_AWAY, ROAMS] = [5, 3, 3];
const FIELDS = {
  background: true,
  groups: ['monsters'],
  trusted: { name: 'A monster', team: 'monsters', hp: MONSTER_HP },
};

/** One gateway per space, so that all of its neighbors are in that space. */
export async function openLair({ url, apiKey }, space) {
  const gateway = await connectGateway(url, { token: apiKey, rules: true });
  const map = mapOf(space);
  const monsters = new Map();
  gateway.on('remove', ({ avatar }) => monsters.delete(avatar));

  function act(avatar, mind) {
    const at = avatar.position;
    const prey = nearestInSight(map, at, [...gateway.neighbors.values()]);
    if (!prey || distance(at, prey) > SHOOTS_WITHIN) mind.shootAt = Date.now() + SHOOT_EVERY_MS / 2;
    else if (Date.now() > mind.shootAt) {
      mind.shootAt = Date.now() + SHOOT_EVERY_MS;
      // It may be defeated before the answer.
      avatar
        .call('shoot', { angle: angleTo(at, prey) + (Math.random() - 0.5) / 4, seenAt: Date.now() })
        .catch(() => {});
    }
    if (distance(at, mind.post) > ROAMS) mind.angle = angleTo(at, mind.post);
    else if (prey && distance(at, prey) > KEEPS_AWAY) mind.angle = angleTo(at, prey);
    else mind.angle += (Math.random() - 0.5) / 2;
    avatar.move(step(map, at, { dx: 0.7 * Math.cos(mind.angle), dy: 0.7 * Math.sin(mind.angle) }));
  }
  const timer = setInterval(() => {
    for (const [avatar, mind] of monsters) act(avatar, mind);
  }, TURN_MS);

  return {
    count: () => monsters.size,
    /** Puts a monster at each post that has none. */
    async fill() {
      const manned = [...monsters.values()].map(({ post }) => post);
      for (const post of map.find('m').filter((post) => !manned.includes(post))) {
        const avatar = await gateway.join({ id: randomUUID(), space, ...post, fields: FIELDS });
        monsters.set(avatar, { post, angle: Math.random() * 2 * Math.PI, shootAt: Date.now() + SHOOT_EVERY_MS });
      }
    },
    close() {
      clearInterval(timer);
      return gateway.close();
    },
  };
}
