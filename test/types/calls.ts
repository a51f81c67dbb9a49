// It is only compiled, never run.
import { type Avatar, connect, connectGateway, type LatLng, type Point } from '@kiwano/client';
import { defineRules, type Avatar as RulesAvatar } from '@kiwano/server';

const rules = defineRules({
  calls: {
    shoot: async (_avatar, { target }: { target: string }) => target.length > 0,
    score: (avatar: RulesAvatar) => avatar.id.length,
  },
});
const withoutCalls = defineRules({ move: () => true });

const me = await connect<{ hat: string }, string, typeof rules>('', { x: 0, y: 0 });
(await me.call('shoot', { target: 'bo' })) satisfies boolean;
(await me.call('score')) satisfies number;
// @ts-expect-error The result has a type.
(await me.call('score')) satisfies string;
// @ts-expect-error There is no such call.
me.call('cheat');
// @ts-expect-error The data is missing.
me.call('shoot');
// @ts-expect-error The data is wrong.
me.call('shoot', { target: 1 });
// @ts-expect-error These rules have no calls.
(await connect<unknown, unknown, typeof withoutCalls>('', { x: 0, y: 0 })).call('shoot');

const onSphere: Avatar<unknown, unknown, LatLng, typeof rules> = await connect<unknown, unknown, typeof rules>('', {
  lat: 0,
  lng: 0,
});
onSphere.travel({ space: 'moon', lat: 1, lng: 1 });
// @ts-expect-error The sphere has no x.
onSphere.travel({ space: 'moon', x: 1, y: 1 });

const gateway = await connectGateway<unknown, unknown, Point, typeof rules>('', { token: '', rules: true });
(await (await gateway.join({ id: 'npc', x: 0, y: 0 })).call('score')) satisfies number;
gateway.on('self', async ({ avatar }) => (await avatar.call('score')) satisfies number);

// Code that knows nothing of the rules takes any avatar, and may make any call.
const plain: Avatar<{ hat: string }, string> = me;
(await plain.call('anything', 1)) satisfies unknown;
(await connect<{ hat: string }, string>('', { x: 0, y: 0 })) satisfies Avatar<{ hat: string }, string, Point>;

// The server's fields have the types that the rules state, from whichever hooks there are.
type Game = { trusted: { hp: number }; private: { coins: number } };
const withJoin = defineRules<Game>()({ join: (avatar) => avatar.trusted.hp > 0, move: () => true });
const withCall = defineRules<Game>()({ calls: { coins: (avatar) => avatar.private.coins } });
const fighter = await connect<unknown, unknown, typeof withJoin>('', { x: 0, y: 0 });
fighter.neighbors.get('bo')?.trusted?.hp satisfies number | undefined;
fighter.on('trusted', ({ trusted }) => trusted?.hp satisfies number | undefined);
fighter.on('self', (change) => change.private?.coins satisfies number | undefined);
// @ts-expect-error It is null until the server has set it.
fighter.trusted.hp;
// @ts-expect-error Coins are private.
fighter.trusted?.coins;
// @ts-expect-error These rules state no types.
me.trusted?.hp;
fighter satisfies Avatar;
const npcs = await connectGateway<unknown, unknown, Point, typeof withCall>('', { token: '' });
npcs.neighbors.get('bo')?.trusted?.hp satisfies number | undefined;
npcs.on('self', ({ avatar }) => avatar.private?.coins satisfies number | undefined);
