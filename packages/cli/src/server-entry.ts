// This is `kiwano/server`.
import type { GameTypes } from '@kiwano/server';
import type { TestWorld, WorldOptions } from './test-world-types.ts';

export {
  type ApiClient,
  ApiError,
  type Avatar,
  type AvatarFields,
  createApiClient,
  defineRules,
  type GameTypes,
  Refusal,
  type Rules,
  validated,
  type World,
  type WorldEvent,
} from '@kiwano/server';
export type { TestWorld, WorldOptions };

/** It is the whole fleet. As a variable, the name keeps it out of rules that a bundler has packed. */
const TEST_WORLD: string = './test-world.js';

/** Starts a whole fleet in this process, on a free port. Resolves once clients can join. */
export async function startWorld<Game extends GameTypes = GameTypes>(
  options: WorldOptions<Game> = {},
): Promise<TestWorld<Game>> {
  return (await import(TEST_WORLD)).startWorld(options);
}
