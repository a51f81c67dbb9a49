import { placeOf } from './draw.ts';
import { distance, type Point } from './game.ts';

const held = new Set<string>();
let target: Point | undefined;

addEventListener('keydown', ({ key }) => held.add(key));
addEventListener('keyup', ({ key }) => held.delete(key));
addEventListener('blur', () => held.clear());
for (const name of ['pointerdown', 'pointermove', 'pointerup', 'pointercancel'] as const) {
  addEventListener(name, (event) => (target = event.buttons === 1 ? placeOf(event) : undefined));
}

/** Where the player wants to go from here, if anywhere. */
export function direction(from: Point): Point | undefined {
  if (target && distance(from, target) > 0.2) return { x: target.x - from.x, y: target.y - from.y };
  const x = Number(held.has('ArrowRight')) - Number(held.has('ArrowLeft'));
  const y = Number(held.has('ArrowDown')) - Number(held.has('ArrowUp'));
  return x || y ? { x, y } : undefined;
}
