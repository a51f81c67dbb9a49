import type { Point } from '../feed.ts';
import type { Camera } from './camera.ts';

/** A finger wobbles by this many pixels in a tap. */
const TAP_SLOP = 8;
const LONG_PRESS_MS = 450;

export interface Tap extends Point {
  touch: boolean;
  long: boolean;
}

/** Drag to pan, pinch or scroll to zoom. */
export function listenForGestures(canvas: HTMLElement, camera: Camera, onTap: (tap: Tap) => void): void {
  const pointers = new Map<number, Point>();
  let press: (Point & { atMs: number }) | undefined;
  const pointOf = ({ clientX, clientY }: MouseEvent): Point => ({ x: clientX, y: clientY });
  const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

  canvas.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
    press = pointers.size === 1 ? { ...pointOf(event), atMs: event.timeStamp } : undefined;
  });

  canvas.addEventListener('pointermove', (event) => {
    const [before, now] = [pointers.get(event.pointerId), pointOf(event)];
    if (!before || (press && distance(press, now) < TAP_SLOP)) return;
    press = undefined;
    pointers.set(event.pointerId, now);
    camera.pan((now.x - before.x) / pointers.size, (now.y - before.y) / pointers.size);
    const other = [...pointers.values()].find((point) => point !== now);
    if (!other) return;
    const middle = { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 };
    camera.zoom((distance(now, other) + 1) / (distance(before, other) + 1), middle);
  });

  canvas.addEventListener('pointerup', (event) => {
    if (pointers.delete(event.pointerId) && press)
      onTap({ ...press, touch: event.pointerType !== 'mouse', long: event.timeStamp - press.atMs > LONG_PRESS_MS });
  });
  canvas.addEventListener('pointercancel', (event) => pointers.delete(event.pointerId));

  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    // A pinch on a trackpad comes as small steps with Ctrl, and some wheels count in lines.
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 6 : 1);
    camera.zoom(Math.exp(-pixels / 600), pointOf(event));
  };
  canvas.addEventListener('wheel', onWheel, { passive: false });
}
