import type { Point } from '../feed.ts';
import type { Api } from './api.ts';
import { ARBITER, INK, STRAIN } from './palette.ts';
import type { Pen } from './pen.ts';

const POLL_MS = 1000;

interface Scene {
  servers: (Point & { id: string; free: number })[];
  calls: Point[];
  duties: [requester: Point, arbiter: Point][];
}

/** With the key: duties as they are given, calls for help, and the roaming servers that those draw. */
export class Arbiters {
  #scenes: Scene[] = [];

  constructor(api: Api) {
    api.poll<Scene[]>(
      'map/arbiters',
      POLL_MS,
      () => ({}),
      (scenes) => {
        this.#scenes = scenes ?? [];
      },
    );
  }

  draw(pen: Pen): void {
    for (const { servers, calls, duties } of this.#scenes) {
      for (const call of calls) pen.circle(call, 14);
      pen.paint({ fill: STRAIN, alpha: 0.2 }, { stroke: STRAIN, alpha: 0.7 });
      for (const [requester, arbiter] of duties) pen.line(requester, arbiter).circle(arbiter, 7);
      pen.paint({ stroke: ARBITER, alpha: 0.8 });
      for (const server of servers) {
        pen.circle(server, 8).paint({ fill: ARBITER, stroke: INK, width: 2 });
        pen.tag(server, 22, `${server.id}: ${server.free} free`, ARBITER);
      }
    }
  }
}
