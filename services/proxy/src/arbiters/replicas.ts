import { type Call, replicasAt } from '@kiwano/arbiters';
import type { Geometry, Point } from '@kiwano/geometry';
import { type Registry, type Watch, watchMembers } from '@kiwano/registry';
import { ARBITER_SERVICE, FleetSecurity, Links } from '@kiwano/rpc';
import { Petition, Ruling } from '@kiwano/rpc/messages';
import type { RoleContext } from '@kiwano/runtime';

export const emptyPetition = (): Petition => ({
  offers: undefined,
  left: [],
  requests: [],
  mail: [],
  endings: [],
  rollCall: undefined,
});

export interface ReplicaEvents {
  up(): void;
  ruling(from: string, ruling: Ruling): void;
  down(id: string): void;
}

/** A proxy's links to the replicas of the arbiter service, of which a world may have none. */
export class Replicas {
  readonly sites = new Map<string, Point | undefined>();
  readonly #calls = new Map<string, Call[]>();
  readonly #outboxes = new Map<string, Petition>();
  readonly #links: Links<Ruling, Petition>;
  readonly #watch: Watch;
  readonly #geometry: Geometry;

  constructor(self: string, { settings, log, registry }: RoleContext & { registry: Registry }, events: ReplicaEvents) {
    this.#geometry = settings.geometry;
    this.#links = new Links({
      self,
      security: new FleetSecurity({ settings, log }),
      method: ARBITER_SERVICE.arbiterLink,
      incoming: Ruling,
      outgoing: Petition,
      up: (id) => {
        this.sites.set(id, undefined);
        events.up();
      },
      packet: (id, ruling) => {
        if (ruling.outlook) {
          this.sites.set(id, ruling.outlook.site);
          this.#calls.set(id, ruling.outlook.calls);
        }
        events.ruling(id, ruling);
      },
      down: (id, reason) => {
        log.info({ arbiter: id, reason }, 'link to an arbiter is down');
        for (const map of [this.sites, this.#calls, this.#outboxes]) map.delete(id);
        events.down(id);
      },
      unreachable: (arbiter, address, reason) => log.info({ arbiter, address, reason }, 'cannot reach an arbiter'),
    });
    let warned = false;
    this.#watch = watchMembers(registry, 'arbiter', (listed) => {
      const misfit = listed.find(({ geometry }) => geometry !== settings.geometry);
      if (misfit && !warned)
        log.error(`not using the arbiter at ${misfit.address}: it has --geometry ${misfit.geometry}`);
      warned = misfit !== undefined;
      this.#links.dial(listed.filter(({ geometry }) => geometry === settings.geometry));
    });
  }

  get calls(): Call[] {
    return [...this.#calls.values()].flat();
  }

  /** The replica whose area holds a position. */
  at(position: Point): string | undefined {
    return replicasAt(position, this.sites, this.#geometry)[0];
  }

  /** What goes to a replica at the end of this turn of the event loop. Without one, it goes nowhere. */
  outbox(id: string | undefined): Petition {
    const petition = this.#outboxes.get(id ?? '') ?? emptyPetition();
    if (id === undefined || this.#outboxes.has(id)) return petition;
    if (this.#outboxes.set(id, petition).size === 1) setImmediate(() => this.#flush());
    return petition;
  }

  send(id: string, petition: Petition): void {
    this.#links.send(id, petition);
  }

  async stop(): Promise<void> {
    this.#flush();
    await this.#watch.stop();
    this.#links.stop();
  }

  #flush(): void {
    for (const [id, petition] of this.#outboxes) this.#links.send(id, petition);
    this.#outboxes.clear();
  }
}
