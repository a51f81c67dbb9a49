import type { Point } from '../feed.ts';
import type { Surface } from './surface.ts';

/** By place on the keyboard, whatever its layout. */
const DIRECTIONS: Record<string, [x: number, y: number]> = {
  ArrowUp: [0, 1],
  KeyW: [0, 1],
  ArrowDown: [0, -1],
  KeyS: [0, -1],
  ArrowLeft: [-1, 0],
  KeyA: [-1, 0],
  ArrowRight: [1, 0],
  KeyD: [1, 0],
};

/** Where the player wants to go: by the keys that are held, or to the last place tapped. */
export class Steering {
  destination: Point | undefined;
  readonly #held = new Set<string>();

  constructor() {
    addEventListener('keydown', ({ code, target, ctrlKey, metaKey }) => {
      const typing = target instanceof HTMLInputElement && (target.value !== '' || !code.startsWith('Arrow'));
      if (code in DIRECTIONS && !typing && !ctrlKey && !metaKey) this.#held.add(code);
    });
    addEventListener('keyup', ({ code }) => this.#held.delete(code));
    addEventListener('blur', () => this.#held.clear());
  }

  /** The place at most `reach` further on, or undefined to stand still. */
  step(surface: Surface, from: Point, reach: number): Point | undefined {
    if (this.#held.size > 0) this.destination = undefined;
    const { destination } = this;
    const around = surface.around(from);
    let { x: dx, y: dy } = destination ? around.offsetOf(destination) : { x: 0, y: 0 };
    for (const code of this.#held) [dx, dy] = [dx + DIRECTIONS[code][0], dy + DIRECTIONS[code][1]];
    const length = Math.hypot(dx, dy);
    if (destination && length <= reach) {
      this.destination = undefined;
      return destination;
    }
    return length > 0 ? around.walk((dx * reach) / length, (dy * reach) / length) : undefined;
  }
}
