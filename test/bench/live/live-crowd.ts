import { setTimeout as sleep } from 'node:timers/promises';
import type { Placed } from '@kiwano/geometry';
import { MOVE_INTERVAL_MS } from '@kiwano/loadgen/models';
import { sum, Walkers } from '../measure.ts';
import { processCpuMs, type Side } from './side.ts';
import type { TapeSocket } from './tape-socket.ts';

const SEND_EVERY_MS = 4;

/** Joins so many at a time, in order. */
export async function joinAll(side: Side, avatars: Placed[], atOnce: number) {
  const sockets: TapeSocket[] = [];
  let next = 0;
  const work = async () => {
    for (let index = next++; index < avatars.length; index = next++) sockets[index] = await side.join(avatars[index]);
  };
  await Promise.all(Array.from({ length: atOnce }, work));
  return sockets;
}

/** The standard action crowd on real sockets, one each. */
export class LiveCrowd {
  readonly side: Side;
  /** Where each is now. */
  readonly avatars: Placed[];
  /** Each one's moves so far: when, x and y. */
  readonly trails: number[][];
  sockets: TapeSocket[] = [];
  readonly #walkers: Walkers;
  readonly #intervalMs: number;

  constructor(side: Side, count: number, intervalMs: number = MOVE_INTERVAL_MS.action) {
    this.side = side;
    this.#intervalMs = intervalMs;
    this.#walkers = new Walkers(count, intervalMs);
    this.avatars = Array.from({ length: count }, (_, index) => this.#walkers.at(index));
    this.trails = this.avatars.map(() => []);
  }

  async join() {
    this.sockets = await joinAll(this.side, this.avatars.slice(0, 1), 1);
    this.sockets.push(...(await joinAll(this.side, this.avatars.slice(1), 50)));
    return this;
  }

  move(index: number, x: number, y: number, heading?: number) {
    Object.assign(this.avatars[index], { x, y });
    this.trails[index].push(performance.now(), x, y);
    this.side.move(this.sockets[index], x, y, heading);
  }

  /** Walks until `done`, and returns what that cost each second. `pace` is 1 unless the generator fell behind. */
  async walk(done: (elapsedMs: number) => boolean) {
    const before = await this.#totals();
    const fromMs = performance.now();
    for (let walkedMs = 0; !done(walkedMs); ) {
      await sleep(SEND_EVERY_MS);
      const elapsedMs = performance.now() - fromMs;
      this.#walkers.step(this, elapsedMs - walkedMs);
      walkedMs = elapsedMs;
    }
    const toMs = performance.now();
    const after = await this.#totals();
    const rate = (read: (totals) => number) => (1000 * (read(after) - read(before))) / (toMs - fromMs);
    const cores = Object.fromEntries(
      Object.keys(after.cpuMs).map((role) => [role, rate(({ cpuMs }) => cpuMs[role]) / 1000]),
    );
    return {
      fromMs,
      toMs,
      cores,
      allCores: sum(Object.values(cores)),
      bytes: rate(({ bytes }) => bytes),
      frames: rate(({ frames }) => frames),
      pace: (rate(({ moves }) => moves) * this.#intervalMs) / 1000 / this.avatars.length,
    };
  }

  walkFor(forMs: number) {
    return this.walk((elapsedMs) => elapsedMs >= forMs);
  }

  async stop() {
    await this.side.stop();
    for (const socket of this.sockets) socket.destroy();
  }

  async #totals() {
    const freeMs = await this.side.freeMs?.();
    return {
      cpuMs: Object.fromEntries(
        Object.entries(this.side.pids).map(([role, pids]) => [
          role,
          sum(pids.map(processCpuMs)) - (freeMs?.[role] ?? 0),
        ]),
      ),
      bytes: sum(this.sockets.map(({ receivedBytes }) => receivedBytes)),
      frames: sum(this.sockets.map(({ receivedFrames }) => receivedFrames)),
      moves: sum(this.trails.map(({ length }) => length / 3)),
    };
  }
}
