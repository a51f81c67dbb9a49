import type { Avatar } from '@kiwano/client';
import { internalPoint, isJsonObject, type Position, publicPosition } from '@kiwano/protocol';
import type { Point } from '../feed.ts';
import type { Shot } from './camera.ts';
import type { Crowd } from './crowd.ts';
import { INK, NIGHT, OWN, SEEN } from './palette.ts';
import type { Pen } from './pen.ts';
import type { Steering } from './steering.ts';
import { distance, type Surface } from './surface.ts';

/** Units or meters a second: a jog. */
const SPEED = 5;
const MOVE_INTERVAL_MS = 50;
const BUBBLE_MS = 6000;

/** The least and the most that the camera shows on each side of the player. */
const MIN_REACH = 7;
const MAX_REACH = 200;

/** Other programs share the world, so a state or a message can be anything. */
export function textIn(value: unknown, field: string): string | undefined {
  const text = isJsonObject(value) ? value[field] : undefined;
  return typeof text === 'string' && text !== '' ? text : undefined;
}

/** The visitor's own avatar on the map, with its view as the SDK has it. */
export class Player {
  readonly avatar: Avatar<unknown, unknown, Position>;
  readonly name: string;
  #at: Point;
  readonly #steering: Steering;
  readonly #surface: Surface;
  #shown = new Map<string, Point>();
  readonly #bubbles = new Map<string, { text: string; untilMs: number }>();
  #unsent = false;
  #sentMs = 0;

  constructor(avatar: Player['avatar'], name: string, at: Point, steering: Steering, surface: Surface) {
    this.#surface = surface;
    this.avatar = avatar;
    this.name = name;
    this.#at = at;
    this.#steering = steering;
    const putAt = (position: Position): void => {
      this.#at = internalPoint(position);
      steering.destination = undefined;
    };
    putAt(at);
    avatar.on('teleport', putAt);
    avatar.on('space', () => putAt(avatar.position));
    avatar.on('error', ({ position }) => position && putAt(position));
  }

  get at(): Point {
    return this.#at;
  }

  /** Centered on the player, and wide enough for most of its view. */
  get shot(): Shot {
    const distances = Float64Array.from(this.#shown.values(), (other) => this.distanceTo(other)).sort();
    const reach = Math.min(MAX_REACH, Math.max(MIN_REACH, 2 * (distances[distances.length >> 1] ?? 0)));
    return { at: this.#at, width: 2 * reach, height: 2 * reach };
  }

  distanceTo(other: Point): number {
    return distance(this.#surface, this.#at, other);
  }

  showSpeech(id: string, text: string): void {
    this.#bubbles.set(id, { text, untilMs: performance.now() + BUBBLE_MS });
  }

  advance(nowMs: number, elapsedMs: number, crowd: Crowd): void {
    const { avatar } = this;
    // A little under the world's limit, which also counts the network's jitter.
    const speed = Math.min(SPEED, 0.9 * (avatar.world.maxSpeed ?? Infinity));
    const next = this.#steering.step(this.#surface, this.#at, (speed * elapsedMs) / 1000);
    if (next) [this.#at, this.#unsent] = [next, true];
    if (this.#unsent && nowMs - this.#sentMs >= MOVE_INTERVAL_MS) {
      avatar.move(publicPosition(this.#at, this.#surface.geometry));
      [this.#unsent, this.#sentMs] = [false, nowMs];
    }

    this.#shown = new Map(
      Array.from(avatar.neighbors, ([id, neighbor]) => [id, internalPoint(avatar.smoothed(neighbor))]),
    );
    for (const [id, at] of this.#shown) crowd.pin(id, at);
    crowd.pin(avatar.id, this.#at);
    for (const [id, { untilMs }] of this.#bubbles) if (nowMs > untilMs) this.#bubbles.delete(id);
  }

  draw(pen: Pen, crowd: Crowd, radius: number): void {
    const { destination } = this.#steering;
    if (destination) pen.line(this.#at, destination).circle(destination, 5).paint({ stroke: OWN, alpha: 0.6 });
    for (const [id, at] of this.#shown) {
      const color = crowd.find(id)?.color ?? SEEN;
      pen.circle(at, radius + 4).paint({ fill: color, alpha: 0.25 }, { stroke: color, alpha: 0.5 });
      pen.circle(at, radius).paint({ fill: color });
    }
    pen.circle(this.#at, 16).paint({ fill: OWN, alpha: 0.22 });
    pen.circle(this.#at, 7).paint({ fill: OWN, stroke: INK, width: 2.5 });
    for (const [id, at] of this.#shown) this.#label(pen, id, at, textIn(this.avatar.neighbors.get(id)?.state, 'name'));
    this.#label(pen, this.avatar.id, this.#at, this.name);
  }

  #label(pen: Pen, id: string, at: Point, name: string | undefined): void {
    const speech = this.#bubbles.get(id)?.text;
    if (name) pen.tag(at, -24, name, INK);
    if (speech) pen.tag(at, 26, speech, NIGHT, '#ffffff');
  }
}
