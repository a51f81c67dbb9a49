import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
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
  move(socket: TapeSocket, x: number, y: number): void;
  replay(socket: TapeSocket): Iterable<Sight>;
  stop(): Promise<unknown>;
}

/** A process's time on a processor so far, in the kernel too. It needs Linux, which counts in hundredths. */
export function processCpuMs(pid: number) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return 10 * (Number(fields[11]) + Number(fields[12]));
}

/** Starts a script of this folder that sends its port once it listens. */
export async function startServer(script: string) {
  const child: ChildProcess = fork(new URL(script, import.meta.url), { execArgv: ['--import', 'tsx'] });
  const [port] = await once(child, 'message');
  return { child, port, stop: () => (child.kill('SIGKILL') ? once(child, 'exit') : Promise.resolve()) };
}
