import type { Point } from '@kiwano/geometry';
import type { Site } from '../messages.pb.ts';
import { HANDOVER_DELAY_MS } from '../regions.ts';
import { squaredGap, type Tiling } from '../tiling.ts';

/** A barycenter that is within this share of the way to the next site has not really moved. */
const SLACK = 0.1;

export interface Zone {
  status: 'idle' | 'active' | 'draining';
  /** In steps. */
  barycenter: Point | undefined;
}

/** Keeps a shard's site near its barycenter, but lets it rest, so that regions do not flap. */
export class SiteKeeper {
  site: Site | undefined;
  readonly #tiling: Tiling;
  #astraySinceMs: number | undefined;

  constructor(tiling: Tiling) {
    this.#tiling = tiling;
  }

  /** Returns true if the site has changed. `spacing` is the distance from it to the next. */
  follow({ status, barycenter }: Zone, spacing: number, nowMs: number): boolean {
    const { x, y } = barycenter ?? { x: 0, y: 0 };
    const wanted = { active: status === 'active' && !!barycenter, leaving: status === 'draining', x, y };
    const { site } = this;
    if (site?.active === wanted.active && site.leaving === wanted.leaving) {
      const drift = squaredGap(this.#tiling.pointOf(x, y), this.#tiling.pointOf(site.x, site.y));
      if (!site.active || drift <= (SLACK * spacing) ** 2) this.#astraySinceMs = undefined;
      else this.#astraySinceMs ??= nowMs;
      if (nowMs - (this.#astraySinceMs ?? nowMs) < HANDOVER_DELAY_MS) return false;
    }
    this.site = wanted;
    this.#astraySinceMs = undefined;
    return true;
  }
}
