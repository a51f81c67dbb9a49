import { checkId, DEFAULT_SPACE, LIMITS } from '@kiwano/protocol';
import { distance, integer, positive, type Setting, text, type ValuesOf } from '@kiwano/runtime/pure';

const roles = ['dev', 'simulator'] as const;

/** Armies and flocks. */
export const ACTOR_SETTINGS = {
  simulate: {
    kind: text('behavior', 'battle, boids, or the path of a JavaScript module', (given) => given !== ''),
    required: ['simulator'],
    roles,
    help: 'The behavior of the actors. Without it, dev runs no simulation',
    conflict: ({ simulate, geometry }) =>
      simulate !== undefined && geometry === 'sphere' ? '--simulate needs --geometry plane' : undefined,
  },
  actors: { kind: integer(1, 4_000_000), default: 5000, roles, help: 'How many actors there are' },
  seed: {
    kind: integer(0, 2 ** 32 - 1),
    default: 1,
    roles,
    help: 'Without players, one seed always gives the same run',
  },
  steps: { kind: integer(1, 2 ** 31), roles, help: 'The run ends after this step, and logs a digest of its state' },
  stepHz: { kind: positive(10_000), default: 10, roles, help: 'The most steps a second' },
  regions: { kind: integer(1, 32), default: 4, roles, help: 'The map is cut into this many regions along each side' },
  maxLeaves: {
    kind: integer(1, 1024),
    default: 64,
    roles,
    help: "The most leaves in a region's tree. With 1, the regions are a fixed grid",
  },
  checkpointSteps: { kind: integer(1, 100_000), default: 50, roles, help: 'Steps from one checkpoint to the next' },
  minWorkers: {
    kind: integer(1, 64),
    default: 1,
    roles: ['simulator'],
    help: 'A run begins once it has so many workers, and goes on with any number',
  },
  simulators: { kind: integer(1, 16), default: 3, roles: ['dev'], help: 'How many workers to start for --simulate' },
  worldUrl: {
    kind: text('url', 'an http:// or https:// URL', (given) => /^https?:\/\/\S+$/.test(given)),
    roles: ['simulator'],
    help: 'The allocator through which actors enter the world. Unset, they neither meet nor notice players',
    conflict: ({ worldUrl, apiKey }) => (worldUrl && !apiKey ? '--world-url needs --api-key' : undefined),
  },
  actorSpace: {
    kind: text('name', 'the name of a space, of 1 to 64 characters', (given) => !checkId(given, LIMITS)),
    default: DEFAULT_SPACE,
    roles,
    help: 'The space in which the actors meet players, and in which cameras see them',
  },
  actorReach: { kind: distance, default: 12, roles, help: 'An actor this near a player is an avatar' },
  maxActorAvatars: {
    kind: integer(0, 100_000),
    default: 2000,
    roles,
    help: 'The most that one worker has in the world. The nearest to a player come first',
  },
} as const satisfies Record<string, Setting>;

declare module '@kiwano/runtime/settings' {
  interface Settings extends ValuesOf<typeof ACTOR_SETTINGS> {}
}
