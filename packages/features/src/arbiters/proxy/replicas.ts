import type { Geometry, Point } from '@kiwano/geometry';
import type { ProxyContext } from '@kiwano/proxy-core';
import { type Watch, watchMembers } from '@kiwano/registry/pure';
import { type LinkEvents, type LinkSet, logged } from '@kiwano/rpc/messages';
import type { Clock } from '@kiwano/runtime/pure';
import type { ArbiterToProxy, ProxyToArbiter } from '../messages.pb.ts';
import { ARBITER_LINK } from '../methods.ts';
import { replicasAt } from '../selection/areas.ts';
import type { CallForHelp } from '../selection/roaming.ts';

export const emptyToArbiter = (): ProxyToArbiter => ({
  offers: undefined,
  left: [],
  requests: [],
  mail: [],
  endings: [],
  query: undefined,
  divided: false,
  lookupAnswers: [],
  arrived: [],
});

export type ReplicaParts = Pick<ProxyContext, 'settings' | 'clock' | 'log' | 'registry' | 'network'>;

export interface ReplicaEvents {
  up(id: string): void;
  message(from: string, message: ArbiterToProxy): void;
  down(id: string): void;
}

/** A proxy's links to the replicas of the arbiter service, of which a world may have none. */
export class Replicas {
  readonly sites = new Map<string, Point | undefined>();
  readonly #calls = new Map<string, CallForHelp[]>();
  readonly #outboxes = new Map<string, ProxyToArbiter>();
  readonly #links: LinkSet<ProxyToArbiter>;
  readonly #clock: Clock;
  readonly #watch: Watch;
  readonly #geometry: Geometry;

  constructor({ settings, clock, log, registry, network }: ReplicaParts, events: ReplicaEvents) {
    this.#geometry = settings.geometry;
    this.#clock = clock;
    const linkEvents: LinkEvents<ArbiterToProxy> = {
      up: (id) => {
        this.sites.set(id, undefined);
        events.up(id);
      },
      packet: (id, message) => {
        if (message.status) {
          this.sites.set(id, message.status.site);
          this.#calls.set(id, message.status.calls);
        }
        events.message(id, message);
      },
      down: (id) => {
        for (const map of [this.sites, this.#calls, this.#outboxes]) map.delete(id);
        events.down(id);
      },
    };
    this.#links = network.links(ARBITER_LINK, logged(linkEvents, log, 'an arbiter', 'arbiter'));

    let warned = false;
    this.#watch = watchMembers(registry, 'arbiter', (listed) => {
      const misfit = listed.find(({ geometry }) => geometry !== settings.geometry);
      if (misfit && !warned)
        log.error(`not using the arbiter at ${misfit.address}: it has --geometry ${misfit.geometry}`);
      warned = misfit !== undefined;
      this.#links.dial(listed.filter(({ geometry }) => geometry === settings.geometry));
    });
  }

  get calls(): CallForHelp[] {
    return [...this.#calls.values()].flat();
  }

  /** The replica whose area holds a position. */
  at(position: Point): string | undefined {
    return replicasAt(position, this.sites, this.#geometry)[0];
  }

  /** What goes to a replica at the end of this turn of the event loop. Without one, it goes nowhere. */
  outbox(id: string | undefined): ProxyToArbiter {
    const message = this.#outboxes.get(id ?? '') ?? emptyToArbiter();
    if (id === undefined || this.#outboxes.has(id)) return message;
    if (this.#outboxes.set(id, message).size === 1) this.#clock.soon(() => this.#flush());
    return message;
  }

  send(id: string, message: ProxyToArbiter): void {
    this.#links.send(id, message);
  }

  async stop(): Promise<void> {
    this.#flush();
    await this.#watch.stop();
    this.#links.stop();
  }

  #flush(): void {
    for (const [id, message] of this.#outboxes) this.#links.send(id, message);
    this.#outboxes.clear();
  }
}
