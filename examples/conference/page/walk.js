// Walking, by keys or toward a touch. The page keeps to the same floor plan as the rules, so they refuse nothing.
import { $ } from './dom.js';
import { toWorld } from './draw.js';
import { distance, nearestAllowed, WALKING_SPEED } from './venue.js';

const SEND_MS = 80;
const MAX_FRAME_SECONDS = 0.25;
const KEYS = { left: /ArrowLeft|KeyA/, right: /ArrowRight|KeyD/, up: /ArrowUp|KeyW/, down: /ArrowDown|KeyS/ };

/** Gives a function that advances by one frame, and returns the position to draw. */
export function startWalking(me) {
  const held = new Set();
  let [position, goal, sentAt, frameAt] = [me.position, undefined, 0, 0];

  function obeyServer() {
    [position, goal] = [me.position, undefined];
  }
  for (const event of ['teleport', 'space', 'reconnect']) me.on(event, obeyServer);
  me.on('error', (error) => error.position && obeyServer());

  addEventListener('keydown', ({ code, target, ctrlKey, metaKey }) => {
    if (!target.matches('input') && !ctrlKey && !metaKey) held.add(code);
  });
  addEventListener('keyup', ({ code }) => held.delete(code));
  addEventListener('blur', () => held.clear());
  for (const event of ['pointerdown', 'pointermove'])
    $('canvas').addEventListener(event, ({ buttons, offsetX, offsetY }) => {
      if (buttons === 1) goal = nearestAllowed(me.space, toWorld(offsetX, offsetY), me.trusted?.role);
    });

  function step(meters) {
    const pressed = (direction) => Number([...held].some((code) => KEYS[direction].test(code)));
    const [dx, dy] = [pressed('right') - pressed('left'), pressed('down') - pressed('up')];
    if (dx || dy) goal = undefined;
    const target = goal ?? { x: position.x + dx, y: position.y + dy };
    const length = distance(position, target);
    if (length < 0.01) return;
    const share = Math.min(1, meters / length);
    const [x, y] = ['x', 'y'].map((axis) => position[axis] + (target[axis] - position[axis]) * share);
    position = nearestAllowed(me.space, { x, y }, me.trusted?.role);
  }

  return (nowMs) => {
    if (me.connected) step(WALKING_SPEED * Math.min(MAX_FRAME_SECONDS, (nowMs - frameAt) / 1000));
    frameAt = nowMs;
    if (nowMs - sentAt >= SEND_MS && distance(position, me.position) > 0.01) {
      me.move(position);
      sentAt = nowMs;
    }
    return position;
  };
}
