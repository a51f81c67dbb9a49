import { type Area, replyRecord } from '@kiwano/protocol';
import type { Onlooker } from '@kiwano/relay';
import type { Venue } from '../venue.ts';

/** Between one look and the next. */
const PAUSE_MS = 200;

/** Shows a camera the simulation in its area, again and again. */
export class ActorWatch {
  area: Area;
  #timer: NodeJS.Timeout | undefined;
  #ended = false;

  constructor({ spyglass, settings }: Venue, onlooker: Onlooker, area: Area) {
    this.area = area;
    const look = async (): Promise<void> => {
      const sight = await spyglass.look(this.area, settings.maxWatched);
      if (this.#ended) return;
      if (sight) onlooker.show(replyRecord({ type: 'actors', ...sight }));
      this.#timer = setTimeout(look, PAUSE_MS);
    };
    void look();
  }

  end(): void {
    this.#ended = true;
    clearTimeout(this.#timer);
  }
}
