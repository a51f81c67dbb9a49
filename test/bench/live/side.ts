import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import type { Placed } from '@kiwano/geometry';
import type { TapeSocket } from './tape-socket.ts';

/** What one message did to a client. Positions are in steps, and `view` changes in place. */
export interface Sight {
  atMs: number;
  /** The server's tick, if it says. */
  tick?: number;
  entered: Placed[];
  moved: Placed[];
  view: Map<string, Placed>;
}

/** A running server, and how its clients speak. */
export interface Side {
  /** Its processes, by role. */
  pids: Record<string, number[]>;
  join(avatar: Placed): Promise<TapeSocket>;
  /** `heading` is in thousandths of a radian. */
  move(socket: TapeSocket, x: number, y: number, heading?: number): void;
  setState(socket: TapeSocket, state: string): void;
  /** By role, the processor time so far that the side is not charged for. */
  freeMs?(): Promise<Record<string, number>>;
  replay(socket: TapeSocket): Iterable<Sight>;
  stop(): Promise<unknown>;
}

/** A process's time on a processor so far, in the kernel too. It needs Linux. */
export function processCpuMs(pid: number) {
  const nanoseconds = (thread: string) =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'), 10);
  return readdirSync(`/proc/${pid}/task`).reduce((total, thread) => total + nanoseconds(thread), 0) / 1e6;
}

/** Starts a script of this folder that sends its port once it listens. */
export async function startServer(script: string, ...args: string[]) {
  const child: ChildProcess = fork(new URL(script, import.meta.url), args, { execArgv: ['--import', 'tsx'] });
  const [port] = await once(child, 'message');
  return { child, port, stop: () => (child.kill('SIGKILL') ? once(child, 'exit') : Promise.resolve()) };
}
