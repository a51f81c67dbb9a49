import { setTimeout as sleep } from 'node:timers/promises';
import { exactAtEnd, latencies } from './live/judge.ts';
import { startKiwano } from './live/kiwano-side.ts';
import { joinAll, LiveCrowd } from './live/live-crowd.ts';
import { type Benchmark, percentile, TICK_MS } from './measure.ts';
import { rushAndDrain } from './rush-sdk.ts';

const RESIDENTS = 500;
const NEWCOMERS = 5000;
const CONNECTS = 10_000;
const DRAIN_CLIENTS = 8000;

/** Joins under way at any moment. Each is followed by the next as soon as it is welcomed. */
const AT_ONCE = 500;

/** The newcomers' views go on changing for as long as anybody lingers. */
const AFTERMATH_MS = 2000;

/** A crowd walks while ten times as many join on one spot in its midst, through the same proxy. */
const rushAmongWalkers: Benchmark = async (progress) => {
  const crowd = new LiveCrowd(await startKiwano(RESIDENTS + NEWCOMERS), RESIDENTS);
  const newcomers = Array.from({ length: NEWCOMERS }, (_, index) => ({
    id: `avatar-${RESIDENTS + index}`,
    x: 0,
    y: 0,
  }));
  let joined = [];
  try {
    await crowd.join();
    await crowd.walkFor(3000);
    const calm = await crowd.walkFor(3000);
    progress('rushing');
    let doneMs = Infinity;
    const joining = joinAll(crowd.side, newcomers, AT_ONCE).finally(() => (doneMs = performance.now()));
    const [during, sockets] = await Promise.all([crowd.walk(() => performance.now() > doneMs + AFTERMATH_MS), joining]);
    joined = sockets;
    await sleep(AFTERMATH_MS + 1000);
    const p99Ms = (span) =>
      percentile(
        latencies(crowd, [span], 1).map(({ ms }) => ms),
        0.99,
      );
    const figures = {
      welcomed: joined.filter(({ closed }) => !closed).length,
      seconds: (doneMs - during.fromMs) / 1000,
      latencyP99Ms: p99Ms(during),
      calmLatencyP99Ms: p99Ms(calm),
      exactAtEnd: exactAtEnd({ side: crowd.side, sockets: [...crowd.sockets, ...joined] }, [
        ...crowd.avatars,
        ...newcomers,
      ]),
    };
    const targets = {
      'all are welcomed': figures.welcomed === NEWCOMERS,
      'latencyP99Ms <= 2 ticks': figures.latencyP99Ms <= 2 * TICK_MS,
      'all views are exact at the end': figures.exactAtEnd === 1,
    };
    return { figures, targets };
  } finally {
    await crowd.stop();
    for (const socket of joined) socket.destroy();
  }
};

export const rush: Benchmark = async (progress, options) => {
  const walkers = await rushAmongWalkers(progress, options);
  const sdk = await rushAndDrain(CONNECTS, DRAIN_CLIENTS, progress);
  const allResumed = sdk.drainClients === DRAIN_CLIENTS && sdk.drainMoved > 0 && sdk.drainLost === 0;
  return {
    figures: { ...walkers.figures, ...sdk },
    targets: {
      ...walkers.targets,
      'rejected = 0': sdk.rejected === 0,
      'drainDrops = 0': sdk.drainDrops === 0,
      'drainAwayP99Ms <= 500, and all resume': allResumed && sdk.drainAwayP99Ms <= 500,
    },
  };
};
