import { setTimeout as sleep } from 'node:timers/promises';
import { type CallHandler, handling } from '@kiwano/rpc/messages';
import type { ActorsReply, ActorsRequest } from '../messages.pb.ts';
import { LIST_ACTORS, LIST_LEAVES } from '../methods.ts';
import type { BehaviorRunner } from '../simulation/behavior-runner.ts';
import { X, Y } from '../simulation/records.ts';
import { isInShare, thinned } from '../simulation/sample.ts';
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
export function viewHandlers(runner: BehaviorRunner, run: Run): CallHandler[] {
  const { terrain, records } = runner;
  let queue: Promise<unknown> = Promise.resolve();
  let waiting = 0;

  const listLeaves = handling(LIST_LEAVES, ({ regions }) => {
    const { leaves = [], workers = [] } = run.plan ?? {};
    const asked = leaves.filter(({ region }) => regions.includes(region));
    return {
      leaves: asked.map(({ box, worker, ms, actors }) => ({
        ...terrain.areaOf(box),
        worker: workers[worker],
        ms,
        actors,
      })),
    };
  });

  const listActors = handling(LIST_ACTORS, (request) => {
    const busy = { step: run.step, values: [], share: 0, busy: true };
    if (waiting >= MAX_WAITING_LOOKS) return busy;
    waiting++;
    const untilMs = performance.now() + LIST_ACTORS.timeoutMs;
    return new Promise<ActorsReply>((reply) => {
      queue = queue.then(() => {
        waiting--;
        const startMs = performance.now();
        // The caller has given up on a late one.
        reply(startMs > untilMs ? busy : look(run, records.stride, request));
        return sleep(REST_A_LOOK * (performance.now() - startMs));
      });
    });
  });
  return [listLeaves, listActors];
}
