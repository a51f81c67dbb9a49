import { areaMeets } from '@kiwano/geometry';
import { type ActorsSight, type Area, DEFAULT_SPACE } from '@kiwano/protocol';
import { ignoreOutage, type Registry } from '@kiwano/registry/pure';
import type { CallSender } from '@kiwano/rpc/messages';
import type { ActorsReply, LeafSight } from './messages.pb.ts';
import { LIST_ACTORS, LIST_LEAVES } from './methods.ts';
import type { SimulatorReport } from './report.ts';
import { leadingWorkers } from './simulation/leading.ts';
import { shareWithin, thinned } from './simulation/sample.ts';
import { mastersOf, Terrain } from './simulation/terrain.ts';

const LIST_MS = 1000;

const rounded = (value: number): number => Math.round(100 * value) / 100;

const overlap = (a: Area, b: Area): number =>
  (Math.min(a.maxX, b.maxX) - Math.max(a.minX, b.minX)) * (Math.min(a.maxY, b.maxY) - Math.max(a.minY, b.minY));

/**
 * How a camera sees a simulation. It asks the masters of the regions that its area meets for their leaves, and then only
 * the workers of the leaves that it meets. Until it is used, it costs nothing.
 */
export class ActorViewClient {
  readonly #registry: Registry;
  readonly #caller: CallSender;
  #workers: Promise<SimulatorReport[]> = Promise.resolve([]);
  #listedAtMs = -Infinity;

  constructor(registry: Registry, caller: CallSender) {
    this.#registry = registry;
    this.#caller = caller;
  }

  /** Undefined without a simulation in the space, or while a worker has too many cameras. A worker that does not answer leaves a hole. */
  async look(space: string, area: Area, limit: number): Promise<ActorsSight | undefined> {
    const workers = await this.#list();
    if (workers.length === 0 || (workers[0].space ?? DEFAULT_SPACE) !== space) return undefined;
    const leaves = (await this.#leavesIn(area, workers)).filter((leaf) => areaMeets(area, leaf));
    const total = Math.round(
      leaves.reduce((sum, leaf) => sum + (leaf.actors * overlap(area, leaf)) / overlap(leaf, leaf), 0),
    );
    const request = { ...area, share: shareWithin(limit, total), limit };
    const ask = ({ address }: SimulatorReport): Promise<ActorsReply | never[]> =>
      this.#caller.call(address, LIST_ACTORS, request).catch(() => []);
    const asked = workers.filter(({ id }) => leaves.some(({ worker }) => worker === id));
    const replies = (await Promise.all(asked.map(ask))).flat();
    if (replies.some(({ busy }) => busy)) return undefined;

    const { fields, failure } = workers[0];
    const all = replies.flatMap(({ values }) => values);
    const starts = Array.from({ length: all.length / fields.length }, (_, actor) => actor * fields.length);
    const least = Math.min(request.share, ...replies.map(({ share }) => share));
    const { items, share } = thinned(starts, (at) => all[at], least, limit);
    const values = items.flatMap((at) => all.slice(at, at + fields.length).map(rounded));
    return { step: Math.max(0, ...replies.map(({ step }) => step)), share, fields, values, leaves, failure };
  }

  close(): void {
    this.#caller.keepOnly([]);
  }

  #list(): Promise<SimulatorReport[]> {
    if (this.#registry.clock.nowMs() - this.#listedAtMs < LIST_MS) return this.#workers;
    this.#listedAtMs = this.#registry.clock.nowMs();
    const before = this.#workers;
    this.#workers = this.#registry
      .members('simulator')
      .catch(ignoreOutage)
      .then(async (listed) => {
        const workers = listed ? leadingWorkers(listed) : await before;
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
      return this.#caller.call(address, LIST_LEAVES, { regions }).then(
        ({ leaves }) => leaves,
        () => [],
      );
    };
    return (await Promise.all(workers.map(ask))).flat();
  }
}
