import { fromSteps, publicPosition } from '@kiwano/protocol';
import type { ProxyContext, Session } from '@kiwano/proxy-core';
import { FromProxy, type Neighbor, type View } from '../messages.pb.ts';
import { Attempts } from './attempts.ts';
import { fromBytes } from './json.ts';
import { Tickets } from './tickets.ts';

type Parts = Pick<ProxyContext, 'settings' | 'registry' | 'toShard'>;

/** Asks an avatar's host for its view, on behalf of `avatar.neighbors`. */
export class ViewRequests {
  readonly tickets: Tickets<View>;
  readonly #parts: Parts;
  readonly #attempts: Attempts;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.tickets = new Tickets(parts.registry.clock);
    this.#attempts = new Attempts('neighbors', parts.registry.clock);
  }

  /** One that has left sees nobody. */
  ask(sessionNow: () => Session, agoMs: number): Promise<object[]> {
    const { registry, toShard } = this.#parts;
    const askedMs = registry.clock.nowMs();
    return this.#attempts.run(async (untilMs) => {
      const { id, host, spaceName: space, leaving, travelsUnderWay } = sessionNow();
      if (leaving) return [];
      if (!host || travelsUnderWay > 0) return undefined;
      // A later attempt is about the same moment.
      const request = { avatar: id, space, agoMs: agoMs && agoMs + registry.clock.nowMs() - askedMs };
      const view = await this.tickets.wait(host.id, untilMs, (ticket) =>
        toShard(host.id, FromProxy, { body: { $case: 'viewRequest', value: { ticket, ...request } } }),
      );
      return view?.found ? view.neighbors.map((neighbor) => this.#describe(neighbor)) : undefined;
    });
  }

  stop(): void {
    this.#attempts.stop();
    this.tickets.abandon();
  }

  #describe({ id, x, y, z, heading, state, trusted }: Neighbor): object {
    return {
      id,
      ...publicPosition({ x: fromSteps(x), y: fromSteps(y) }, this.#parts.settings.geometry),
      ...(!Number.isNaN(z) && { z }),
      ...(!Number.isNaN(heading) && { heading }),
      state: fromBytes(state) ?? null,
      ...(trusted.length > 0 && { trusted: fromBytes(trusted) }),
    };
  }
}
