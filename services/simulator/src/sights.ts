import { setTimeout as sleep } from 'node:timers/promises';
import type { SimulatorServiceServer } from '@kiwano/rpc';
import type { ActorsReply, ActorsRequest } from '@kiwano/rpc/messages';
import { type Director, isInShare, thinned, X, Y } from '@kiwano/simulation';
import type { Run } from './run.ts';

/** Cameras get at most a fifth of a worker's time, as every other worker waits for it. */
const REST_A_LOOK = 4;

/** Past this many, a camera is told to skip a look. */
const MAX_WAITING_LOOKS = 32;

function look({ actors, step }: Run, stride: number, request: ActorsRequest): ActorsReply {
  const { minX, minY, maxX, maxY } = request;
  const found: number[] = [];
  for (let at = 0; at < actors.length; at += stride) {
    const x = actors[at + X];
    const y = actors[at + Y];
    if (x >= minX && x <= maxX && y >= minY && y <= maxY && isInShare(actors[at], request.share)) found.push(at);
  }
  const { items, share } = thinned(found, (at) => actors[at], request.share, request.limit);
  const values: number[] = [];
  for (const at of items) for (let field = 0; field < stride; field++) values.push(actors[at + field]);
  return { step, values, share, busy: false };
}

/** What a worker shows to cameras: as a master the leaves of its regions, and then the actors of its own leaves. */
export function sightsOf(director: Director, run: Run): Pick<SimulatorServiceServer, 'trees' | 'actors'> {
  const { terrain, records } = director;
  let line = Promise.resolve();
  let waiting = 0;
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
    actors(call, reply): void {
      if (waiting >= MAX_WAITING_LOOKS) {
        reply(null, { step: run.step, values: [], share: 0, busy: true });
        return;
      }
      waiting++;
      line = line.then(async () => {
        waiting--;
        if (call.cancelled) return;
        const startMs = performance.now();
        reply(null, look(run, records.stride, call.request));
        await sleep(REST_A_LOOK * (performance.now() - startMs));
      });
    },
  };
}
