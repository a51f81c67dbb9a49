import { type Avatar, connect } from '@kiwano/client';
import { globalNeighbors } from '@kiwano/geometry';
import { seededRandom } from '@kiwano/loadgen/models';
import { toSteps } from '@kiwano/protocol';
import { expect, onTestFinished } from 'vitest';
import { PATIENTLY } from '../../support/processes.ts';

export interface Guest {
  id: string;
  x: number;
  y: number;
  avatar: Avatar;
}

/** Players on real sockets, at whole coordinates in a field 1,000 wide and 100 deep. */
export class Gathering {
  guests: Guest[] = [];
  /** The close code of each socket that was lost, which the SDK would otherwise mend unseen. */
  readonly closeCodes: number[] = [];
  readonly #random = seededRandom(1);
  #joined = 0;

  constructor() {
    onTestFinished(() => this.leave(this.guests.length));
  }

  async join(url: string, count: number) {
    const joinOne = async () => {
      const place = { id: `guest-${this.#joined++}`, ...this.#anywhere() };
      const avatar = await connect(url, { ...place, timeoutMs: PATIENTLY.timeout });
      avatar.on('drop', ({ code }) => this.closeCodes.push(code));
      avatar.on('close', ({ code }) => code === 1000 || this.closeCodes.push(code));
      this.guests.push({ ...place, avatar });
    };
    await Promise.all(Array.from({ length: count }, joinOne));
    return this;
  }

  async leave(count: number) {
    await Promise.all(this.guests.splice(0, count).map(({ avatar }) => avatar.leave()));
  }

  /** Sends everyone somewhere else. */
  scatter() {
    for (const guest of this.guests) {
      const place = this.#anywhere();
      Object.assign(guest, place).avatar.move(place);
    }
  }

  /** Waits until every view holds just the global neighbors, each where it stands. */
  async expectExactViews() {
    const { guests } = this;
    const describe = (seen) => Array.from(seen, ({ id, x, y }) => `${id} at ${x}, ${y}`).sort();
    const inSteps = guests.map(({ id, x, y }) => ({ id, x: toSteps(x), y: toSteps(y) }));
    const expected = globalNeighbors(inSteps, guests[0].avatar.world.k).map((set) =>
      describe(set.map((i) => guests[i])),
    );
    await expect
      .poll(() => guests.map(({ avatar }) => describe(avatar.neighbors.values())), PATIENTLY)
      .toEqual(expected);
  }

  #anywhere() {
    return { x: Math.floor(1000 * this.#random()), y: Math.floor(100 * this.#random()) };
  }
}
