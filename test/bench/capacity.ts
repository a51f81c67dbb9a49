import { setTimeout as sleep } from 'node:timers/promises';
import { startColyseus } from './live/colyseus-side.ts';
import { exactAtEnd, latencies } from './live/judge.ts';
import { startKiwano } from './live/kiwano-side.ts';
import { LiveCrowd } from './live/live-crowd.ts';
import type { Side } from './live/side.ts';
import { type Benchmark, percentile } from './measure.ts';

const LIMIT_P99_MS = 250;
const FIRST_TRY = 2000;

/** The search ends when what holds and what does not are this close. */
const PRECISION = 1.1;

const JUDGED_VIEWERS = 100;

async function passes(start: (avatars: number) => Promise<Side>, avatars: number, progress: (line: string) => void) {
  const crowd = new LiveCrowd(await start(avatars), avatars);
  try {
    await crowd.join();
    await crowd.walkFor(5000);
    const span = await crowd.walkFor(6000);
    await sleep(2500);
    const nth = Math.ceil(avatars / JUDGED_VIEWERS);
    const p99Ms = percentile(
      latencies(crowd, [span], nth).map(({ ms }) => ms),
      0.99,
    );
    const exact = exactAtEnd(crowd, crowd.avatars, nth);
    progress(`${avatars} avatars: p99 ${p99Ms.toFixed(0)} ms, ${span.allCores.toFixed(2)} cores, ${exact} exact`);
    return p99Ms < LIMIT_P99_MS && exact === 1 && span.pace > 0.98;
  } catch (error) {
    progress(`${avatars} avatars: ${error.message}`);
    return false;
  } finally {
    await crowd.stop();
  }
}

/** Two trials of three decide, each on new processes, so that no spell of the machine ends the search. */
async function holds(...trial: Parameters<typeof passes>) {
  const [first, second] = [await passes(...trial), await passes(...trial)];
  return first === second ? first : passes(...trial);
}

/** The largest crowd that each side holds. The two searches take turns. */
export const capacity: Benchmark = async (progress) => {
  const searches = Object.entries({ kiwano: startKiwano, colyseus: startColyseus }).map(([name, start]) => ({
    name,
    start,
    held: 0,
    failed: Infinity,
  }));
  for (let open = searches; open.length > 0; open = open.filter(({ held, failed }) => failed > PRECISION * held + 50)) {
    for (const search of open) {
      const { name, start, held, failed } = search;
      const avatars = failed === Infinity ? 2 * held || FIRST_TRY : Math.round((held + failed) / 2);
      if (await holds(start, avatars, (line) => progress(`${name}, ${line}`))) search.held = avatars;
      else search.failed = avatars;
    }
  }
  const [kiwano, colyseus] = searches.map(({ held }) => held);
  const figures = { capacityRatio: kiwano / colyseus, kiwano, colyseus };
  return { figures, targets: { 'capacityRatio >= 2': colyseus > 0 && figures.capacityRatio >= 2 } };
};
