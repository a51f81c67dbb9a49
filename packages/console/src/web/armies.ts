import type { ActorsSight } from '@kiwano/protocol';
import type { Api } from './api.ts';
import type { Camera, Shot } from './camera.ts';
import { byId, counted, setText } from './dom.ts';
import { Palette } from './palette.ts';
import type { Pen } from './pen.ts';

const POLL_MS = 200;

/** By an actor's first field. */
const COLORS = ['#ff5d5d', '#5da9ff', '#4a565c', '#c9e265', '#d68cff', '#ffd166'];

/** Wider than any map. */
const EVERYWHERE = { minX: -1e8, minY: -1e8, maxX: 1e8, maxY: 1e8 };

/** With the key: a simulation's actors, and the leaves of its trees in the colors of their workers. */
export class Armies {
  /** The whole map. */
  shot: Shot | undefined;
  readonly #workers = new Palette();
  #sight: ActorsSight | undefined;

  constructor(api: Api, camera: Camera) {
    let askAtMs = 0;
    const query = (): Record<string, string> | undefined => {
      if (camera.surface.geometry === 'sphere' || performance.now() < askAtMs) return undefined;
      return Object.fromEntries(
        Object.entries(this.shot ? camera.area : EVERYWHERE).map(([name, edge]) => [name, String(edge)]),
      );
    };
    api.onSpaceChange(() => {
      [this.shot, askAtMs] = [undefined, 0];
    });
    api.poll<ActorsSight | null>('map/actors', POLL_MS, query, (sight) => {
      // Most worlds have no simulation.
      if (sight === null) askAtMs = performance.now() + 10 * POLL_MS;
      this.#show(sight ?? undefined);
    });
  }

  draw(pen: Pen): void {
    if (!this.#sight) return;
    const { context, camera } = pen;
    const { leaves, fields, values } = this.#sight;
    for (const { minX, minY, maxX, maxY, worker } of leaves) {
      const { x, y } = camera.toScreen({ x: minX, y: maxY });
      const color = this.#workers.colorOf(worker);
      context.rect(x, y, (maxX - minX) * camera.scale, (maxY - minY) * camera.scale);
      pen.paint({ fill: color, alpha: 0.06 }, { stroke: color, alpha: 0.45 });
    }
    const size = Math.round(Math.max(2, Math.min(0.5 * camera.scale, 6)));
    for (let at = 0; at < values.length; at += fields.length) {
      const { x, y } = camera.toScreen({ x: values[at + 1], y: values[at + 2] });
      context.fillStyle = COLORS[fields.length > 3 ? Math.abs(Math.trunc(values[at + 3])) % COLORS.length : 0];
      context.fillRect(Math.round(x - size / 2), Math.round(y - size / 2), size, size);
    }
  }

  #show(sight: ActorsSight | undefined): void {
    this.#sight = sight;
    byId('simulation').hidden = !sight;
    if (!sight) return;
    const { step, leaves, failure } = sight;
    const workers = [...new Set(leaves.map(({ worker }) => worker))];
    this.#workers.keepOnly(workers);
    const side = 2 * Math.max(...leaves.map(({ maxX }) => maxX));
    if (side > 0) this.shot ??= { at: { x: 0, y: 0 }, width: side, height: side };
    const progress = `Step ${step}: ${counted(leaves.length, 'leaf', 'leaves')} on ${counted(workers.length, 'worker')}`;
    setText(byId('simulation'), failure ? `Stopped: ${failure}` : progress);
  }
}
