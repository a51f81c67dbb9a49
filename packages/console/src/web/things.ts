import type { WorldObject } from '@kiwano/client';
import { internalPoint, MAX_RADIUS, type Position, publicPosition } from '@kiwano/protocol';
import type { Point } from '../feed.ts';
import type { Api } from './api.ts';
import type { Camera } from './camera.ts';
import { byId, notify } from './dom.ts';
import { LINGERING, NIGHT, THING } from './palette.ts';
import type { Pen } from './pen.ts';
import type { Player } from './player.ts';

const POLL_MS = 1000;
const TAP_PIXELS = 10;

/** A visitor's trinket does not litter the world for ever. */
const DROPPED_FOR_MS = 10 * 60_000;

type Thing = WorldObject<unknown, Position>;

const complain = ({ message }: Error): void => notify(message);

/** The objects that the player sees, or else, with the key, those on the screen. */
export class Things {
  readonly #camera: Camera;
  readonly #player: () => Player | undefined;
  #listed: Thing[] = [];

  constructor(api: Api, camera: Camera, player: () => Player | undefined) {
    this.#camera = camera;
    this.#player = player;
    byId('drop').addEventListener('click', () => this.#drop());
    api.poll<{ objects: Thing[] }>(
      'v1/objects',
      POLL_MS,
      () => this.#query(),
      (reply) => {
        this.#listed = reply?.objects ?? [];
      },
    );
  }

  /** Returns whether a tap has hit one. */
  pickUp(tap: Point): boolean {
    const avatar = this.#player()?.avatar;
    const hit = [...(avatar?.objects.values() ?? [])].find((thing) => {
      const { x, y } = this.#camera.toScreen(internalPoint(thing));
      return Math.hypot(x - tap.x, y - tap.y) <= TAP_PIXELS;
    });
    if (hit) avatar?.deleteObject(hit).catch(complain);
    return hit !== undefined;
  }

  draw(pen: Pen): void {
    const things = [...(this.#player()?.avatar.objects.values() ?? this.#listed)];
    for (const fixed of [true, undefined]) {
      for (const thing of things) {
        if (thing.readOnly !== fixed) continue;
        const { x, y } = this.#camera.toScreen(internalPoint(thing));
        pen.context.rect(Math.round(x) - 4, Math.round(y) - 4, 8, 8);
      }
      pen.paint({ fill: fixed ? LINGERING : THING, stroke: NIGHT });
    }
  }

  #drop(): void {
    const player = this.#player();
    if (!player) return;
    const { surface } = this.#camera;
    const at = publicPosition(surface.around(player.at).walk(1, 1), surface.geometry);
    const id = `trinket ${Math.random().toString(36).slice(2)}`;
    player.avatar.putObject({ ...at, id, state: { by: player.name }, ttlMs: DROPPED_FOR_MS }).catch(complain);
  }

  #query(): Record<string, string> | undefined {
    const { at, reach, surface } = this.#camera;
    if (this.#player() || !(reach > 0)) return undefined;
    const place = { ...publicPosition({ x: at.x, y: at.y }, surface.geometry), radius: Math.min(reach, MAX_RADIUS) };
    return Object.fromEntries(Object.entries(place).map(([name, value]) => [name, String(value)]));
  }
}
