import type { ActorsSight, Area } from '@kiwano/protocol';
import { ignoreOutage, type Registry, type SimulatorReport } from '@kiwano/registry';
import { Caller, type FleetSecurity, SIMULATOR_SERVICE } from '@kiwano/rpc';
import { areaMeets, type LeafSight } from '@kiwano/rpc/messages';
import { mastersOf, Terrain } from '@kiwano/simulation';

const TIMEOUT_MS = 2000;
const LIST_MS = 1000;

/** Shares come in these steps, so that a sample stays the same from one look to the next. */
const SHARES_A_HALVING = 2;

const overlap = (a: Area, b: Area): number =>
  (Math.min(a.maxX, b.maxX) - Math.max(a.minX, b.minX)) * (Math.min(a.maxY, b.maxY) - Math.max(a.minY, b.minY));

/**
 * How a camera sees a simulation. It asks the masters of the regions that its area meets for their leaves, and then only
 * the workers of the leaves that it meets. Until it is used, it costs nothing.
 */
export class Spyglass {
  readonly #registry: Registry;
  readonly #caller: Caller;
  #workers: Promise<SimulatorReport[]> = Promise.resolve([]);
  #listedAtMs = -Infinity;

  constructor(registry: Registry, security: FleetSecurity) {
    this.#registry = registry;
    this.#caller = new Caller(security);
  }

  /** Undefined in a world without a simulation. A worker that does not answer leaves a hole. */
  async look(area: Area, limit: number): Promise<ActorsSight | undefined> {
    const workers = await this.#list();
    if (workers.length === 0) return undefined;
    const leaves = (await this.#leavesIn(area, workers)).filter((leaf) => areaMeets(area, leaf));
    const total = Math.round(
      leaves.reduce((sum, leaf) => sum + (leaf.actors * overlap(area, leaf)) / overlap(leaf, leaf), 0),
    );
    const share = Math.min(1, 2 ** (Math.floor(SHARES_A_HALVING * Math.log2(limit / total)) / SHARES_A_HALVING));
    const asked = workers.filter(({ id }) => leaves.some(({ worker }) => worker === id));
    const replies = await Promise.all(
      asked.map(({ address }) =>
        this.#caller
          .call(address, SIMULATOR_SERVICE.actors, { ...area, share, limit }, TIMEOUT_MS)
          .catch(() => undefined),
      ),
    );
    const { fields, failure } = workers[0];
    const values = replies.flatMap((reply) => reply?.values ?? []).slice(0, limit * fields.length);
    const step = Math.max(0, ...replies.map((reply) => reply?.step ?? 0));
    return { step, share, fields, values: values.map((value) => Math.round(100 * value) / 100), leaves, failure };
  }

  close(): void {
    this.#caller.keepOnly([]);
  }

  /** Those of the oldest worker's run. */
  #list(): Promise<SimulatorReport[]> {
    if (performance.now() - this.#listedAtMs < LIST_MS) return this.#workers;
    this.#listedAtMs = performance.now();
    const before = this.#workers;
    this.#workers = this.#registry
      .members('simulator')
      .catch(ignoreOutage)
      .then(async (listed) => {
        const workers = listed?.filter(({ run }) => run === listed[0].run) ?? (await before);
        this.#caller.keepOnly(workers.map(({ address }) => address));
        return workers;
      });
    return this.#workers;
  }

  async #leavesIn(area: Area, workers: SimulatorReport[]): Promise<LeafSight[]> {
    const terrain = new Terrain(workers[0]);
    const masters = mastersOf(
      terrain.regionCount,
      workers.map(({ id }) => id),
    );
    const ask = async ({ id, address }: SimulatorReport): Promise<LeafSight[]> => {
      const regions = [...masters.keys()].filter(
        (region) => masters[region] === id && areaMeets(area, terrain.areaOf(terrain.boxOf(region))),
      );
      if (regions.length === 0) return [];
      return this.#caller.call(address, SIMULATOR_SERVICE.trees, { regions }, TIMEOUT_MS).then(
        ({ leaves }) => leaves,
        () => [],
      );
    };
    return (await Promise.all(workers.map(ask))).flat();
  }
}
