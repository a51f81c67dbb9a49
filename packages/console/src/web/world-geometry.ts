import type { Geometry } from '@kiwano/protocol';
import type { Api } from './api.ts';
import { showOutage } from './messages.ts';

const RETRY_MS = 1000;

const ask = async (api: Api): Promise<Geometry> => (await api.get<{ geometry: Geometry }>('map/world', {})).geometry;

/** The geometry that the page was set up for. A server that restarts may come back with the other. */
export class WorldGeometry {
  readonly name: Geometry;
  readonly #api: Api;

  private constructor(api: Api, name: Geometry) {
    this.#api = api;
    this.name = name;
  }

  /** Nothing can be drawn without it, so this asks until it gets an answer. */
  static async load(api: Api): Promise<WorldGeometry> {
    for (;;) {
      try {
        const name = await ask(api);
        showOutage('allocator', '');
        return new WorldGeometry(api, name);
      } catch (error) {
        showOutage('allocator', `The world is not available (${(error as Error).message}). Trying again…`);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  /** Tells the visitor if the server's geometry is no longer the page's. */
  matches(current: Geometry = this.name): boolean {
    const same = current === this.name;
    showOutage('geometry', same ? '' : `The world has restarted as a ${current}. Reload the page to see it.`);
    return same;
  }

  /** Asks the server, after a refusal that a new geometry would explain. */
  check(): void {
    ask(this.#api).then(
      (current) => this.matches(current),
      // The refusal is on screen already.
      () => {},
    );
  }
}
