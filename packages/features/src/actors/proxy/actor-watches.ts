import { type Area, replyRecord } from '@kiwano/protocol';
import type { ProxyContext, ProxyFeature, Requester } from '@kiwano/proxy-core';
import { delay } from '@kiwano/runtime/pure';
import { ActorViewClient } from '../actor-view-client.ts';

/** Between one look and the next. */
const PAUSE_MS = 200;
const MAX_SHOWN = 2000;

type Parts = Pick<ProxyContext, 'settings' | 'clock' | 'registry' | 'network'>;

/** Shows each camera that asks for it the simulation in its area, again and again. */
export class ActorWatches implements ProxyFeature {
  readonly requests: ProxyFeature['requests'] = {
    watch: ({ area, actors }, camera) => {
      const watching = this.#areas.has(camera);
      if (watching || actors) this.#areas.set(camera, area);
      if (!watching && actors) void this.#show(camera);
      return undefined;
    },
  };
  readonly #parts: Parts;
  readonly #client: ActorViewClient;
  readonly #areas = new Map<Requester, Area>();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#client = new ActorViewClient(parts.registry, parts.network.caller());
  }

  disconnected(requester: Requester): void {
    this.#areas.delete(requester);
  }

  stop(): void {
    this.#client.close();
  }

  async #show(camera: Requester): Promise<void> {
    const { settings, clock } = this.#parts;
    // The cameras' setting, which a build without them lacks.
    const { maxWatched = MAX_SHOWN } = settings as { maxWatched?: number };
    for (let area = this.#areas.get(camera); area; area = this.#areas.get(camera)) {
      const { space } = camera;
      const sight = await this.#client.look(space, area, maxWatched);
      if (sight && this.#areas.has(camera) && camera.space === space)
        camera.offer(replyRecord({ type: 'actors', ...sight }));
      await delay(clock, PAUSE_MS);
    }
  }
}
