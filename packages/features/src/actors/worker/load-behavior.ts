import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { DEFAULT_SPACE } from '@kiwano/protocol';
import { type Settings, UsageError } from '@kiwano/runtime/pure';
import { type Behavior, problemOf } from '../simulation/behavior.ts';
import { BehaviorRunner } from '../simulation/behavior-runner.ts';
import { battle } from '../simulation/behaviors/battle.ts';
import { boids } from '../simulation/behaviors/boids.ts';

/** A checkpoint must fit on a link. */
const MAX_NUMBERS = 12_000_000;

const BUILT_IN = new Map([
  ['battle', battle],
  ['boids', boids],
]);

async function read(name: string): Promise<{ behavior: Behavior; source: string }> {
  const builtIn = BUILT_IN.get(name);
  if (builtIn) return { behavior: builtIn, source: name };
  const source = await readFile(name, 'utf8').catch(() => {
    throw new Error('it is neither battle, boids nor a file that can be read');
  });
  return { behavior: (await import(pathToFileURL(name).href)).default, source };
}

/** `run` is the same for all workers that can work together. */
export async function loadBehavior(settings: Settings): Promise<{ runner: BehaviorRunner; run: string }> {
  const { simulate: name = '', actors: count, seed, regions, steps, checkpointSteps, actorSpace } = settings;
  try {
    const { behavior, source } = await read(name);
    const problem = problemOf(behavior);
    if (problem) throw new Error(problem);
    const runner = new BehaviorRunner(behavior, { name, count, seed, regions });
    const most = Math.floor(MAX_NUMBERS / runner.records.stride);
    if (count > most) throw new Error(`with its fields, --actors can be at most ${most}`);
    // Without `default` in it, a run goes on through an upgrade from a release that had no spaces.
    const space = actorSpace === DEFAULT_SPACE ? [] : [actorSpace];
    const facts = JSON.stringify([source, count, seed, regions, steps, checkpointSteps, ...space]);
    return { runner, run: createHash('sha256').update(facts).digest('base64url').slice(0, 12) };
  } catch (error) {
    throw new UsageError(`--simulate ${name}: ${String((error as Error)?.message).split('\n')[0]}`);
  }
}
