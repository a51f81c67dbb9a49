import { distance, integer, oneOf, type Setting, type ValuesOf } from '@kiwano/runtime/pure';

const roles = ['dev', 'proxy'] as const;

/** Third parties that settle matters between avatars. */
export const ARBITER_SETTINGS = {
  maxCapacity: {
    kind: integer(0, 10_000),
    default: 16,
    roles,
    help: "The most capacity that a player can claim, unless its token's capacity says otherwise",
  },
  maxDutiesPerAvatar: {
    kind: integer(1, 1000),
    default: 8,
    roles: ['dev', 'arbiter'],
    help: 'How many of the duties that one avatar has requested may last at a time',
  },
  maxDutyMs: {
    kind: integer(100, 86_400_000),
    default: 3_600_000,
    roles,
    help: 'A duty expires after this long, or after the ttlMs of its request',
  },
  partyScope: {
    kind: oneOf('world', 'view'),
    default: 'world',
    roles,
    help: 'Whom a player may name as a party to a duty: anyone in its space, or only those in its view',
  },
  roamSpeed: {
    kind: distance,
    default: 100,
    roles,
    help: 'How far a roaming server moves in a second',
  },
} as const satisfies Record<string, Setting>;

declare module '@kiwano/runtime/settings' {
  interface Settings extends ValuesOf<typeof ARBITER_SETTINGS> {}
}
