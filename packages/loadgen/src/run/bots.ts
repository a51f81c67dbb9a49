import { setTimeout as sleep } from 'node:timers/promises';
import type { Geometry } from '@kiwano/geometry';
import { MOVE_INTERVAL_MS, ORIGIN } from '../models/index.ts';
import { Players } from './players.ts';
import { STEP_MS } from './run-crowd.ts';
import { type SwarmOptions, swarmScript } from './script.ts';

/** The bots that have joined wait this long for the others before they walk. */
const JOIN_WAIT_MS = 5000;

export interface BotOptions extends Partial<Pick<SwarmOptions, 'model' | 'durationMs' | 'idPrefix'>> {
  url: string;
  /** Stands in for tokens, if the world requires them. */
  apiKey?: string;
  geometry?: Geometry;
  count: number;
  seed: number;
  /** Gets one warning for each cause that keeps bots out. */
  log?: { warn(message: string): void };
}

export interface Bots {
  /** Resolves when all have joined, or the wait for them is over. */
  started: Promise<void>;
  /** Resolves when all have left, after `durationMs` or `stop`. */
  ended: Promise<void>;
  stop(): Promise<void>;
}

/** Lets a crowd walk round the origin. A bot that cannot join keeps trying, and one that is kicked stays out. */
export function startBots({ url, apiKey, geometry, log, ...swarm }: BotOptions): Bots {
  const causes = new Set<string>();
  const players = new Players({ url, apiKey, geometry, codec: 'binary' });
  players.onRetry = ({ code, message }): void => {
    if (!causes.has(code)) log?.warn(`some bots cannot join yet, and keep trying: ${message}`);
    causes.add(code);
  };
  const script = swarmScript({
    model: 'power-law',
    intervalMs: MOVE_INTERVAL_MS.action,
    durationMs: Number.POSITIVE_INFINITY,
    idPrefix: 'bot-',
    place: geometry === 'sphere' ? ORIGIN : undefined,
    ...swarm,
  });
  let stopped = false;

  const join = async (): Promise<void> => {
    script.play(0, players);
    const untilMs = performance.now() + JOIN_WAIT_MS;
    while (players.busy && !stopped && performance.now() < untilMs) await sleep(STEP_MS);
  };
  const walk = async (): Promise<void> => {
    const startMs = performance.now();
    while (!stopped && performance.now() - startMs < script.durationMs) {
      script.play(performance.now() - startMs, players);
      await sleep(STEP_MS);
    }
    await players.removeAll();
  };
  const started = join();
  const ended = started.then(walk);
  const stop = (): Promise<void> => {
    stopped = true;
    return ended;
  };
  return { started, ended, stop };
}
