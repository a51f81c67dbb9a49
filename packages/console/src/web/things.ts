import type { KiwanoError, WorldObject } from '@kiwano/client';
import { internalPoint, MAX_RADIUS, type Position, publicPosition } from '@kiwano/protocol';
import type { Api } from './api.ts';
import type { Camera } from './camera.ts';
import { MAX_NAME_CHARACTERS } from './chat.ts';
import { byId } from './dom.ts';
import type { Tap } from './gestures.ts';
import { notify } from './messages.ts';
import { LINGERING, NIGHT, THING } from './palette.ts';
import type { Pen } from './pen.ts';
import { type Player, textIn } from './player.ts';

const POLL_MS = 1000;
const CLICK_PIXELS = 10;
const TOUCH_PIXELS = 18;
const PICK_UP_RING_MS = 600;

/** A visitor's trinket does not litter the world for ever. */
const DROPPED_FOR_MS = 10 * 60_000;

type Thing = WorldObject<unknown, Position>;

const complain = ({ message }: Error): void => notify(message);

/** The objects that the player sees, or else, with the key, those on the screen. */
export class Things {
  readonly #camera: Camera;
  readonly #player: () => Player | undefined;
  #listed: Thing[] = [];
  /** The id of the object that is being picked up. */
  #pending: string | undefined;
  #picked: { thing: Thing; atMs: number } | undefined;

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
  pickUp(tap: Tap): boolean {
    const avatar = this.#player()?.avatar;
    const hit = [...(avatar?.objects.values() ?? [])].find((thing) => {
      const { x, y } = this.#camera.toScreen(internalPoint(thing));
      return Math.hypot(x - tap.x, y - tap.y) <= (tap.touch ? TOUCH_PIXELS : CLICK_PIXELS);
    });
    if (hit && hit.id !== this.#pending) void this.#take(hit);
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
    if (!this.#picked) return;
    const share = (performance.now() - this.#picked.atMs) / PICK_UP_RING_MS;
    if (share >= 1) this.#picked = undefined;
    else
      pen
        .circle(internalPoint(this.#picked.thing), 6 + 24 * share)
        .paint({ stroke: THING, width: 2, alpha: 1 - share });
  }

  async #take(thing: Thing): Promise<void> {
    const player = this.#connectedPlayer();
    if (!player) return;
    this.#pending = thing.id;
    try {
      await player.avatar.deleteObject(thing);
      this.#picked = { thing, atMs: performance.now() };
      const owner = textIn(thing.state, 'by')?.slice(0, MAX_NAME_CHARACTERS);
      notify(`You picked up ${owner ? `${owner}'s trinket` : thing.id}.`);
    } catch (error) {
      const { code, message } = error as KiwanoError;
      notify(code === 'conflict' ? 'Somebody else was first.' : message);
    }
    this.#pending = undefined;
  }

  /** During an outage, the SDK would hold a write back without a sign. */
  #connectedPlayer(): Player | undefined {
    const player = this.#player();
    if (player?.avatar.connected) return player;
    notify('Try again when the connection is back.');
    return undefined;
  }

  #drop(): void {
    const player = this.#connectedPlayer();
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
