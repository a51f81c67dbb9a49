import { type CrowdOptions, createCrowd, crowdOnSphere, MoveSchedule, type Place } from '../models/index.ts';
import type { Trace } from '../trace/trace.ts';

/** What a script directs. */
export interface ScriptTarget {
  /** Puts an avatar somewhere, in world units. The first time, it joins. */
  place(id: string, x: number, y: number): void;
  remove(id: string): void;
}

/** A crowd's movement, apart from any clock or network. It plays once. */
export interface Script {
  readonly durationMs: number;
  /** The most avatars that are in the world at once. */
  readonly peak: number;
  /** Plays on to `untilMs`, placing each avatar at most once. */
  play(untilMs: number, target: ScriptTarget): void;
}

export interface SwarmOptions extends CrowdOptions {
  intervalMs: number;
  durationMs: number;
  /** Ids are this and a number. */
  idPrefix: string;
  /** Puts the crowd on the sphere. */
  place?: Place;
}

export function swarmScript(options: SwarmOptions): Script {
  const crowd = options.place ? crowdOnSphere(options, options.place) : createCrowd(options);
  const schedule = new MoveSchedule(options);
  const ids = Array.from({ length: crowd.count }, (_, index) => `${options.idPrefix}${index + 1}`);
  let playedMs: number | undefined;
  return {
    durationMs: options.durationMs,
    peak: crowd.count,
    play(untilMs: number, target: ScriptTarget): void {
      const due = schedule.due(playedMs ?? 0, untilMs);
      for (const index of due) crowd.advance(index, options.intervalMs / 1000);
      for (const index of playedMs === undefined ? ids.keys() : due) {
        target.place(ids[index], crowd.x[index], crowd.y[index]);
      }
      playedMs = untilMs;
    },
  };
}

/** An avatar is in the world from its first row until time has passed its last. */
export function traceScript({ ids, avatar, timeMs, x, y }: Trace, speed: number): Script {
  const firstRow = new Int32Array(ids.length).fill(-1);
  const lastRow = new Int32Array(ids.length);
  for (const [row, who] of avatar.entries()) {
    if (firstRow[who] < 0) firstRow[who] = row;
    lastRow[who] = row;
  }
  const departures = lastRow.sort();
  const playMs = (row: number): number => timeMs[row] / speed;
  let nextRow = 0;
  let departed = 0;
  return {
    durationMs: playMs(timeMs.length - 1),
    peak: mostAtOnce(firstRow.sort(), departures, timeMs),
    play(untilMs: number, target: ScriptTarget): void {
      const latest = new Map<number, number>();
      for (; nextRow < timeMs.length && playMs(nextRow) <= untilMs; nextRow++) latest.set(avatar[nextRow], nextRow);
      for (const [who, row] of latest) target.place(ids[who], x[row], y[row]);
      for (; departed < departures.length && playMs(departures[departed]) < untilMs; departed++) {
        target.remove(ids[avatar[departures[departed]]]);
      }
    },
  };
}

function mostAtOnce(arrivals: Int32Array, departures: Int32Array, timeMs: Float64Array): number {
  let most = 0;
  let departed = 0;
  for (const [arrived, row] of arrivals.entries()) {
    while (timeMs[departures[departed]] < timeMs[row]) departed++;
    most = Math.max(most, arrived + 1 - departed);
  }
  return most;
}
