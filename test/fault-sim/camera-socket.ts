import type { StepArea } from '@kiwano/geometry';
import type { ServerMessage, Update } from '@kiwano/protocol';
import { rankOf, shareFrom } from '../../packages/features/src/cameras/ranks.ts';
import { holds } from './areas.ts';
import { densityFault } from './far-crowd.ts';
import type { Fleet } from './fleet.ts';
import type { Identity } from './identity.ts';
import type { ProxyProcess } from './processes.ts';
import { Viewer } from './viewer.ts';

/** With no failure, no news is older than this when it reaches a camera, unless it waited for a next shard. */
const NEWS_MS = 2000;
const HELD_MS = 3500;

/** One camera's connection. */
export class CameraSocket extends Viewer {
  readonly #areas: { area: StepArea; untilMs: number }[];
  #share = 1;
  #everSampled = false;

  constructor(fleet: Fleet, proxy: ProxyProcess, area: StepArea) {
    super(`camera${fleet.nextNumber()}`, fleet, proxy);
    this.#areas = [{ area, untilMs: Infinity }];
    this.request({ type: 'watch', area: fleet.publicArea(area), token: JSON.stringify({ grants: ['spectator'] }) });
  }

  move(area: StepArea) {
    this.#areas.at(-1).untilMs = this.fleet.time.nowMs;
    this.#areas.push({ area, untilMs: Infinity });
    this.send({ type: 'watch', area: this.fleet.publicArea(area) });
  }

  /** At rest it has the performers, and the largest sample of its area that fits. */
  fault(online: Identity[]) {
    const fleet = this.fleet;
    const { area } = this.#areas.at(-1);
    let sample = online.filter(({ featured, shown }) => !featured && holds(fleet, area, shown));
    let rank = 0;
    for (; sample.length > fleet.settings.maxWatched; rank++) sample = sample.filter(({ id }) => rankOf(id) > rank);
    if (this.#share !== shareFrom(rank)) return `${this.name} has a share of ${this.#share}, not ${shareFrom(rank)}`;
    const performers = online.filter(({ featured }) => featured);
    return this.viewFault([...sample, ...performers]) ?? densityFault(fleet, this, online);
  }

  protected get receiver() {
    return {};
  }

  protected notice(message: ServerMessage) {
    this.check(message.type === 'sample' && message.share !== this.#share, () => `got ${JSON.stringify(message)}`);
    this.#share = message.share;
    this.#everSampled = true;
  }

  protected override update(update: Update) {
    super.update(update);
    const { settings, failing } = this.fleet;
    const performers = [...this.view.keys()].filter((id) => this.fleet.identities.get(id).everFeatured);
    this.check(this.view.size - performers.length <= settings.maxWatched, () => `sees ${this.view.size} avatars`);
    if (!failing) for (const id of update.leave ?? []) this.check(this.#mayLose(id), () => `saw ${id} flicker`);
  }

  #mayLose(id: string) {
    const fleet = this.fleet;
    const identity = this.fleet.identities.get(id);
    if (identity.featured || this.#everSampled) return !identity.featured;
    const sinceMs = fleet.time.nowMs - NEWS_MS - HELD_MS;
    const areas = this.#areas.filter(({ untilMs }) => untilMs > sinceMs);
    const isOut = (point) => areas.some(({ area }) => !holds(fleet, area, fleet.shown(point)));
    return identity.trail(sinceMs)?.some(isOut) ?? identity.everWas(isOut);
  }
}
