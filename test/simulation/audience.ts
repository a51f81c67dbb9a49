import { drawArea } from './areas.ts';
import type { Fleet } from './fleet.ts';
import type { Population } from './population.ts';
import { Spectator } from './spectator.ts';

/** The cameras, and the players' requests for the far crowd. A world with no seats has neither. */
export class Audience {
  readonly #fleet: Fleet;
  readonly #population: Population;
  readonly #seats: (Spectator | undefined)[];
  #opened = 0;

  constructor(fleet: Fleet, population: Population, seats: number) {
    this.#fleet = fleet;
    this.#population = population;
    this.#seats = new Array(seats).fill(undefined);
  }

  get cameras() {
    return this.#seats.filter((camera) => camera?.online && camera.proxy.alive);
  }

  act() {
    const { dice, proxies } = this.#fleet;
    const { spots, identities, online } = this.#population;
    const area = () => drawArea(this.#fleet, spots);
    for (const [seat, camera] of this.#seats.entries()) {
      const roll = dice.next();
      if (!camera?.online || !camera.proxy.alive) {
        const proxy = dice.pick(proxies.filter(({ running }) => running));
        if (proxy && roll < 0.3)
          this.#seats[seat] = new Spectator(`camera${this.#opened++}`, this.#fleet, proxy, identities, area());
      } else if (!camera.proxy.running) continue;
      else if (roll < 0.03) camera.move(area());
      else if (roll < 0.08) camera.watchDensity(roll < 0.04 ? undefined : area());
      else if (roll < 0.09) camera.close();
    }
    const player = this.#seats.length > 0 && dice.chance(0.1) ? dice.pick(online) : undefined;
    if (player?.proxy.running) player.watchDensity(dice.chance(0.2) ? undefined : area());
  }

  fault() {
    const online = this.#population.online.map(({ identity }) => identity);
    return this.cameras.map((camera) => camera.fault(online)).find(Boolean);
  }
}
