import { ExpiringMap } from '@kiwano/registry/pure';
import type { Clock } from '@kiwano/runtime/pure';
import type { Outlet } from '../delivery/outlet.ts';
import { FanOutLimit, type FanOutSettings } from './fan-out-limit.ts';

/** Longer than an avatar's last messages can be on their way. */
const KEEP_AFTER_LEAVE_MS = 5000;

/** A proxy's fan-out limits. A debt follows both the connection and the id, so leaving and joining again does not end it. */
export class FanOutLimits {
  readonly #settings: FanOutSettings;
  readonly #byOutlet = new WeakMap<Outlet, FanOutLimit>();
  readonly #byId: ExpiringMap<FanOutLimit>;
  readonly #clock: Clock;

  constructor(settings: FanOutSettings, clock: Clock) {
    this.#clock = clock;
    this.#byId = new ExpiringMap(clock);
    this.#settings = settings;
  }

  join(id: string, outlet: Outlet): FanOutLimit {
    const limit = this.#byOutlet.get(outlet) ?? this.find(id) ?? new FanOutLimit(this.#settings, this.#clock.nowMs());
    this.#byOutlet.set(outlet, limit);
    this.#byId.set(id, limit, Infinity);
    return limit;
  }

  find(id: string): FanOutLimit | undefined {
    return this.#byId.get(id);
  }

  leave(id: string): void {
    const limit = this.find(id);
    if (limit) this.#byId.set(id, limit, KEEP_AFTER_LEAVE_MS);
  }
}
