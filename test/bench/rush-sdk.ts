import { setTimeout as sleep } from 'node:timers/promises';
import { type Avatar, connect } from '@kiwano/client';
import { MOVE_INTERVAL_MS } from '@kiwano/loadgen/models';
import { fromSteps } from '@kiwano/protocol';
import type { RoleFleet } from '../support/role-fleet.ts';
import { Absences } from './absences.ts';
import { startKiwano } from './live/kiwano-side.ts';
import { percentile, Walkers } from './measure.ts';

/** Long enough for those who left to be gone from every view, and for the shards to end their split. */
const SETTLE_MS = 5000;

/** The default grace period. Whoever is not back by then has lost its avatar. */
const RETURN_LIMIT_MS = 10_000;

/** Calls `connect` for all in one turn of the event loop, with nothing but an id and a place in the standard crowd. */
async function connectAtOnce(url: string, count: number, progress: (line: string) => void) {
  const walkers = new Walkers(count, MOVE_INTERVAL_MS.action);
  const places = Array.from({ length: count }, (_, index) => walkers.at(index));
  const startMs = performance.now();
  const outcomes = await Promise.allSettled(
    places.map(({ x, y }, index) => connect(url, { id: `player-${index}`, x: fromSteps(x), y: fromSteps(y) })),
  );
  const connectSeconds = (performance.now() - startMs) / 1000;
  const errors = outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? [outcome.reason] : []));
  const causes = errors.map(({ message }) => message.replace(/\d+ ms/, 'its time'));
  for (const cause of new Set(causes)) progress(`${causes.filter((each) => each === cause).length} rejected: ${cause}`);
  const players = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []));
  return { players, connectSeconds };
}

/** Stops one proxy with SIGTERM. Each of its players must come to the other, by a relocation or by a resume. */
async function drainOne(fleet: RoleFleet, players: Avatar[], absences: Absences) {
  const [proxy] = fleet.running('proxy');
  const leaving = await proxy.metric('kiwano_proxy_connections');
  for (const player of players) absences.follow(player);
  await proxy.stop('SIGTERM');
  const deadlineMs = performance.now() + RETURN_LIMIT_MS;
  while (absences.away > 0 && performance.now() < deadlineMs) await sleep(100);
  const { timesMs, drops, away } = absences;
  return {
    drainClients: players.length,
    drainMoved: timesMs.length,
    drainDrops: drops,
    // A player that was not timed counts as lost, so that the times cannot pass by leaving anybody out.
    drainLost: Math.max(away, leaving - timesMs.length),
    drainAwayP50Ms: percentile(timesMs, 0.5),
    drainAwayP99Ms: percentile(timesMs, 0.99),
  };
}

/** On two proxies with default settings, `connects` SDK players join at once. `staying` of them then sit out a drain. */
export async function rushAndDrain(connects: number, staying: number, progress: (line: string) => void) {
  const { fleet } = await startKiwano(connects, 2);
  const absences = new Absences();
  let players: Avatar[] = [];
  try {
    progress(`connecting ${connects} at once`);
    const { connectSeconds, players: joined } = await connectAtOnce(fleet.url, connects, progress);
    players = joined;
    await Promise.all(players.slice(staying).map((player) => player.leave()));
    await sleep(SETTLE_MS);
    progress('draining');
    const drained = await drainOne(fleet, players.slice(0, staying), absences);
    return { connects, rejected: connects - players.length, connectSeconds, ...drained };
  } finally {
    absences.stop();
    await Promise.all(players.map((player) => player.leave()));
    await fleet.stop();
  }
}
