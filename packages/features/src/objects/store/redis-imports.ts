import { randomUUID } from 'node:crypto';
import type { Geometry } from '@kiwano/geometry';
import { fullIdOf, prefixIn, spaceIn } from '../names.ts';
import { OBJECT_FORMAT, OBJECT_KEYS } from './object-scripts.ts';
import { partitionOf } from './partition.ts';
import { importedRecord, type KeptObject } from './records.ts';
import type { RedisPartition } from './redis-partition.ts';

/** One script merges so many in about a third of a second, in which Redis serves nobody else. */
export const MAX_MERGED_OBJECTS = 20_000;

/** Preparing takes one call. An import that is still at it after this long has died. */
const PREPARE_LIMIT_MS = 60_000;

/** Nothing was imported unless it is `done`, or `partial`: a node of a cluster has lost what it had prepared. */
export type ImportResult = 'done' | 'partial' | 'lost' | 'too many' | 'overtaken';

/** All that anybody needs to finish an import, or to clear it away. */
interface Plan {
  name: string;
  replace: boolean;
  geometry: Geometry | '';
  format: number;
  beganMs: number;
}

type Step = 'preparing' | 'committed' | 'aborted';

const recordOf = (plan: Plan, step: Step): string => JSON.stringify([step, plan]);

/**
 * Imports, whole or not at all. Objects are staged under keys that expire, and one script a partition applies them.
 * With several partitions that is a two-phase commit. Its record lies in the first partition, where every shard's poll
 * finds it, so an import does not depend on the command that began it.
 */
export class RedisImports {
  readonly #partitions: readonly RedisPartition[];
  readonly #geometry: Geometry | '';

  constructor(partitions: readonly RedisPartition[], geometry: Geometry | '') {
    this.#partitions = partitions;
    this.#geometry = geometry;
  }

  async run(batches: Iterable<KeptObject[]>, replace: boolean): Promise<ImportResult> {
    const plan: Plan = { name: randomUUID(), replace, geometry: this.#geometry, format: 1, beganMs: 0 };
    let recorded = false;
    try {
      const counts = await this.#stage(plan, batches);
      if (this.#partitions.length === 1) {
        const terms = [counts[0], +replace, MAX_MERGED_OBJECTS, plan.geometry, plan.format];
        return await this.#call<ImportResult>(this.#partitions[0], plan, 'commitObjects', terms);
      }
      await this.settle(0);
      recorded = true;
      return await this.#commitEverywhere({ ...plan, beganMs: Date.now() }, counts);
    } finally {
      // They expire anyway. Once there is a record, that says what becomes of them.
      if (!recorded) await this.#drop(plan).catch(() => {});
    }
  }

  /** Finishes the import that is under way, if any. One that has been undecided for `patienceMs` is given up. */
  async settle(patienceMs: number = PREPARE_LIMIT_MS): Promise<void> {
    const record = await this.#record('', '');
    if (record === '') return;
    const [step, plan] = JSON.parse(record) as [Step, Plan];
    if (step === 'committed') await this.#apply(plan);
    else if (step === 'aborted' || patienceMs === 0 || Date.now() - plan.beganMs > patienceMs) await this.#abort(plan);
  }

  /** Gives the count of objects by partition. */
  async #stage(plan: Plan, batches: Iterable<KeptObject[]>): Promise<number[]> {
    const counts = this.#partitions.map(() => 0);
    for (const batch of batches) {
      const fields = this.#partitions.map((): string[] => []);
      for (const object of batch) {
        const index = partitionOf({ id: object.id, space: spaceIn(object.spot) }, counts.length);
        fields[index].push(fullIdOf(object), importedRecord(object));
        counts[index]++;
        if (prefixIn(object.spot) !== '') plan.format = OBJECT_FORMAT;
      }
      await this.#each((partition, index) => this.#call(partition, plan, 'stageObjects', fields[index]));
    }
    return counts;
  }

  async #commitEverywhere(plan: Plan, counts: number[]): Promise<ImportResult> {
    const preparing = recordOf(plan, 'preparing');
    let refusal: ImportResult | undefined;
    try {
      refusal = (await this.#record('', preparing)) === '' ? await this.#prepare(plan, counts) : 'overtaken';
    } catch (error) {
      await this.#abort(plan).catch(() => {});
      throw error;
    }
    if (!refusal && (await this.#record(preparing, recordOf(plan, 'committed'))) === preparing)
      return this.#apply(plan);
    await this.#abort(plan);
    await this.#drop(plan);
    return refusal ?? 'overtaken';
  }

  async #prepare(plan: Plan, counts: number[]): Promise<ImportResult | undefined> {
    const states = await this.#each((partition, index) =>
      this.#call(partition, plan, 'prepareObjects', [counts[index]]),
    );
    if (states.includes('lost')) return 'lost';
    const total = counts.reduce((sum, count) => sum + count);
    return !plan.replace && states.includes('used') && total > MAX_MERGED_OBJECTS ? 'too many' : undefined;
  }

  async #apply(plan: Plan): Promise<ImportResult> {
    const terms = [0, +plan.replace, 0, plan.geometry, plan.format, plan.name];
    // It is too late to refuse for the geometry.
    const anywhere = { ...plan, geometry: '' } as const;
    const results = await this.#each((partition) => this.#call(partition, anywhere, 'commitObjects', terms));
    await this.#record(recordOf(plan, 'committed'), '');
    return results.includes('lost') ? 'partial' : 'done';
  }

  /** It does nothing unless the record is this import's, and undecided or aborted. */
  async #abort(plan: Plan): Promise<void> {
    const [preparing, aborted] = [recordOf(plan, 'preparing'), recordOf(plan, 'aborted')];
    if (![preparing, aborted].includes(await this.#record(preparing, aborted))) return;
    await this.#drop(plan);
    await this.#record(aborted, '');
  }

  #drop(plan: Plan): Promise<unknown> {
    return this.#each((partition) => this.#call(partition, plan, 'dropStaged', []));
  }

  /** Replaces the record if it is `expected`, and gives the one that was there. */
  async #record(expected: string, next: string): Promise<string> {
    return (await this.#partitions[0].run<[string]>('recordImport', [expected, next], [], ''))[0];
  }

  /** No call is left under way when one fails. */
  async #each<Result>(call: (partition: RedisPartition, index: number) => Promise<Result>): Promise<Result[]> {
    const calls = this.#partitions.map(call);
    await Promise.allSettled(calls);
    return Promise.all(calls);
  }

  async #call<Result = string>(
    partition: RedisPartition,
    { name, replace, geometry }: Plan,
    script: 'stageObjects' | 'prepareObjects' | 'commitObjects' | 'dropStaged',
    args: (string | number)[],
  ): Promise<Result> {
    const staged = [...OBJECT_KEYS.slice(1, 5), 'prepared'].map((kind) => partition.key(`import:${kind}`, name));
    // Nothing of the stored geometry outlasts a replacement.
    return (await partition.run<[Result]>(script, args, staged, replace ? '' : geometry))[0];
  }
}
