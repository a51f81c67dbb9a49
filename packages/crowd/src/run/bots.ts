import type { Geometry } from '@kiwano/geometry';
import { MOVE_INTERVAL_MS, ORIGIN } from '../models/index.ts';
import { Players } from './players.ts';
import { STEP_MS } from './run-crowd.ts';
import { swarmScript } from './script.ts';

export interface BotOptions {
  url: string;
  /** Stands in for tokens, if the world requires them. */
  apiKey?: string;
  geometry?: Geometry;
  count: number;
  seed: number;
}

/** Lets the standard crowd walk round the origin until it is stopped. Resolves when all have joined. */
export async function startBots({
  url,
  apiKey,
  geometry,
  count,
  seed,
}: BotOptions): Promise<{ stop(): Promise<void> }> {
  const players = new Players({ url, apiKey, geometry, codec: 'binary' });
  const script = swarmScript({
    model: 'power-law',
    count,
    seed,
    intervalMs: MOVE_INTERVAL_MS.action,
    durationMs: Number.POSITIVE_INFINITY,
    idPrefix: 'bot-',
    place: geometry === 'sphere' ? ORIGIN : undefined,
  });
  script.play(0, players);
  await players.settled();
  if (players.failure) {
    await players.removeAll();
    throw players.failure;
  }
  const startMs = performance.now();
  const timer = setInterval(() => script.play(performance.now() - startMs, players), STEP_MS);
  return {
    stop(): Promise<void> {
      clearInterval(timer);
      return players.removeAll();
    },
  };
}
