import { areaHolds, Outline, type StepArea } from '@kiwano/geometry';
import type { ZoneCover } from '../messages.pb.ts';
import type { ShownSpace } from './shown-avatars.ts';

/** Eight boxes. */
const CORNERS = 32;

/** Each box is wider by this share of its size on every side, so that walkers seldom leave it. */
const MARGIN = 1 / 32;

/** How soon it follows a zone that has shrunk. */
const REDRAW_MS = 2000;

/**
 * Boxes around a space's hosted avatars, by which proxies choose the shards for a camera. Unlike the zone's outline, which
 * may be a second old, they hold at every tick: whoever steps or jumps out of them has them drawn anew.
 */
export class Cover {
  /** Replaced when it changes. */
  zone: ZoneCover = { boxes: [], performers: [] };
  #checkedVersion = 0;
  #drawnVersion = 0;
  #drawnMs = -Infinity;

  update(shown: ShownSpace, nowMs: number): void {
    if (shown.slots.length === 0 && this.zone.boxes.length === 0) return;
    const loose = shown.version !== this.#drawnVersion && nowMs - this.#drawnMs >= REDRAW_MS;
    if (loose || (shown.version !== this.#checkedVersion && !this.#holds(shown))) {
      this.zone = { boxes: boxesAround(shown), performers: shown.performers };
      this.#drawnVersion = shown.version;
      this.#drawnMs = nowMs;
    }
    this.#checkedVersion = shown.version;
  }

  #holds({ slots, x, y, performers }: ShownSpace): boolean {
    const { boxes, performers: named } = this.zone;
    if (performers.length !== named.length || performers.some((id) => !named.includes(id))) return false;
    // Slots come in spatial order, so the last box is a good guess.
    let box: StepArea | undefined;
    for (let i = 0; i < slots.length; i++) {
      if (box && areaHolds(box, x[slots[i]], y[slots[i]])) continue;
      box = boxAt(boxes, x[slots[i]], y[slots[i]]);
      if (!box) return false;
    }
    return true;
  }
}

const boxAt = (boxes: StepArea[], x: number, y: number): StepArea | undefined =>
  boxes.find((box) => areaHolds(box, x, y));

function boxesAround({ slots, x, y }: ShownSpace): StepArea[] {
  if (slots.length === 0) return [];
  const { boxes } = Outline.of({ x, y, size: x.length }, slots, CORNERS);
  return Array.from({ length: boxes.length / 4 }, (_, box) => {
    const [minX, minY, maxX, maxY] = boxes.slice(4 * box, 4 * box + 4);
    const margin = MARGIN * Math.max(maxX - minX, maxY - minY);
    return { minX: minX - margin, minY: minY - margin, maxX: maxX + margin, maxY: maxY + margin };
  });
}
