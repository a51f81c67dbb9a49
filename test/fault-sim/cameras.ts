import { drawArea } from './areas.ts';
import { CameraSocket } from './camera-socket.ts';
import type { Fleet } from './fleet.ts';
import type { Population } from './population.ts';

/** The cameras, and the players' requests for the far crowd. A world with no cameras has neither. */
export class Cameras {
  readonly #fleet: Fleet;
  readonly #population: Population;
  readonly #sockets: (CameraSocket | undefined)[];

  constructor(fleet: Fleet, population: Population, sockets: number) {
    this.#fleet = fleet;
    this.#population = population;
    this.#sockets = new Array(sockets).fill(undefined);
  }

  get open() {
    return this.#sockets.filter((camera) => camera?.connected);
  }

  act() {
    const { dice, proxies } = this.#fleet;
    const { spots, active } = this.#population;
    const area = () => drawArea(this.#fleet, spots);
    for (const [index, camera] of this.#sockets.entries()) {
      const roll = dice.next();
      if (!camera?.connected) {
        const proxy = dice.pick(proxies.filter(({ running }) => running));
        if (proxy && roll < 0.3) this.#sockets[index] = new CameraSocket(this.#fleet, proxy, area());
      } else if (!camera.proxy.running) continue;
      else if (roll < 0.03) camera.move(area());
      else if (roll < 0.08) camera.watchDensity(roll < 0.04 ? undefined : area());
      else if (roll < 0.09) camera.hangUp(true);
    }
    const player = this.#sockets.length > 0 && dice.chance(0.1) ? dice.pick(active) : undefined;
    if (player && !player.onGateway) player.socket.watchDensity(dice.chance(0.2) ? undefined : area());
  }

  fault() {
    const online = this.#population.online.map(({ identity }) => identity);
    return this.open.map((camera) => camera.fault(online)).find(Boolean);
  }
}
