import type { SimulatorServiceServer } from '@kiwano/rpc';
import { type Director, mix, X, Y } from '@kiwano/simulation';
import type { Run } from './run.ts';

/** What a worker shows to cameras: as a master the leaves of its regions, and then the actors of its own leaves. */
export function sightsOf(director: Director, run: Run): Pick<SimulatorServiceServer, 'trees' | 'actors'> {
  const { terrain, records } = director;
  return {
    trees({ request: { regions } }, reply): void {
      const { leaves = [], workers = [] } = run.plan ?? {};
      const asked = leaves.filter(({ region }) => regions.includes(region));
      const shown = asked.map(({ box, worker, ms, actors }) => ({
        ...terrain.areaOf(box),
        worker: workers[worker],
        ms,
        actors,
      }));
      reply(null, { leaves: shown });
    },
    actors({ request: { minX, minY, maxX, maxY, share, limit } }, reply): void {
      const { actors, step } = run;
      const values: number[] = [];
      for (let at = 0; at < actors.length && values.length < limit * records.stride; at += records.stride) {
        const [x, y] = [actors[at + X], actors[at + Y]];
        if (x < minX || x > maxX || y < minY || y > maxY || mix(actors[at]) >= share * 2 ** 32) continue;
        for (let field = 0; field < records.stride; field++) values.push(actors[at + field]);
      }
      reply(null, { step, values });
    },
  };
}
