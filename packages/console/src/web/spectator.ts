import { type Camera as Watcher, watch } from '@kiwano/client';
import { DEFAULT_SPACE, internalPoint, type Position } from '@kiwano/protocol';
import type { Api } from './api.ts';
import type { Camera } from './camera.ts';
import { byId, counted, setText } from './dom.ts';
import type { FarCrowd } from './far-crowd.ts';
import { notify, showMessage, showOutage } from './messages.ts';
import { onChange } from './on-change.ts';
import { SEEN } from './palette.ts';
import type { Pen } from './pen.ts';
import type { WorldGeometry } from './world-geometry.ts';

/** Shows the avatars on the screen to a visitor who has a token with the spectator grant, and not the key. */
export class Spectator {
  readonly #api: Api;
  readonly #camera: Camera;
  readonly #geometry: WorldGeometry;
  #watcher: Watcher<unknown, Position> | undefined;

  constructor(api: Api, camera: Camera, geometry: WorldGeometry) {
    this.#api = api;
    this.#camera = camera;
    this.#geometry = geometry;
    api.onSpaceChange(() => this.goTo(api.space));
  }

  /** `onSpace` is told of the camera's space with each update. */
  async start(token: string, farCrowd: FarCrowd, onSpace: (space: string) => void): Promise<void> {
    const [camera, { base, space }] = [this.#camera, this.#api];
    // Without a space, the token's own applies.
    const watcher = await watch(base, { token, area: camera.publicArea, ...(space !== DEFAULT_SPACE && { space }) });
    await this.stop();
    this.#watcher = watcher;
    const stop = onChange(
      () => camera.publicArea,
      (area) => watcher.move(area),
    );
    farCrowd.follow(watcher, camera, () => watcher.share < 1);
    const showCount = (): void =>
      setText(
        byId('watched'),
        `${counted(watcher.avatars.size, 'avatar')} here${watcher.share < 1 ? ', sampled' : ''}`,
      );
    watcher.on('update', showCount);
    watcher.on('update', () => onSpace(watcher.space));
    watcher.on('error', ({ message }) => notify(message));
    watcher.on('sample', showCount);
    showCount();
    watcher.on('drop', () => showOutage('camera', 'The camera has lost its connection. Reconnecting…'));
    watcher.on('reconnect', () => showOutage('camera', ''));
    watcher.on('close', ({ code, reason }) => {
      stop();
      if (this.#watcher === watcher) this.#watcher = undefined;
      setText(byId('watched'), '');
      showOutage('camera', '');
      if (code === 1000) return;
      showMessage('key-problem', `The camera was disconnected (${reason || code}). Enter a token to go on.`);
      this.#geometry.check();
    });
  }

  get watching(): boolean {
    return this.#watcher !== undefined;
  }

  goTo(space: string): void {
    this.#watcher?.move(this.#camera.publicArea, { space });
  }

  async stop(): Promise<void> {
    await this.#watcher?.close();
  }

  draw(pen: Pen): void {
    const watcher = this.#watcher;
    if (watcher?.space !== this.#api.space) return;
    for (const avatar of watcher.avatars.values())
      pen.circle(internalPoint(watcher.smoothed(avatar)), 3).paint({ fill: SEEN });
  }
}
