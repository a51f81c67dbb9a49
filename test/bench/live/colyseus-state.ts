import { schema, t } from '@colyseus/schema';

/** Whole steps as `number` are the smallest that Colyseus can make of positions this precise. */
export const Player = schema({ x: t.number(), y: t.number(), heading: t.number(), state: t.string() }, 'Player');
export const World = schema({ players: t.map(Player).view() }, 'World');

export const [MOVE, STATE] = [1, 2];
