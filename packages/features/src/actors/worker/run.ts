import { setTimeout as sleep, setImmediate as yieldToLinks } from 'node:timers/promises';
import type { Log, Settings } from '@kiwano/runtime/pure';
import type { Player } from '../simulation/behavior.ts';
import type { BehaviorRunner } from '../simulation/behavior-runner.ts';
import { CellIndex } from '../simulation/cell-index.ts';
import { NumberBuffer } from '../simulation/number-buffer.ts';
import { byPlace, Plan } from '../simulation/plan.ts';
import { Players } from '../simulation/players.ts';
import { joined } from '../simulation/records.ts';
import { mastersOf } from '../simulation/terrain.ts';
import { type Leaf, predict, rebalance } from '../simulation/tree.ts';
import { type Appearance, appearancesOf, STAY_REACH } from './actor-avatars.ts';
import type { WorkerGroup } from './worker-group.ts';

/** The leaves that a worker should have. Its share can then be cut to within a few percent. */
const LEAVES_A_WORKER = 24;

/** Links must be served meanwhile, or the others would count this worker lost. */
const YIELD_MS = 50;

const IDLE_MS = 200;

interface Report {
  leaves: Leaf[];
  /** It wants to leave, or has seen a worker come. */
  regroup: boolean;
  /** From the first worker. */
  players?: Player[];
  appearances: Appearance[];
}

interface Checkpoint {
  step: number;
  /** The one that made it. Two groups hold the same step in different orders. */
  group: string;
  actors: Float64Array;
}

export interface Surroundings {
  wantsRegroup(group: WorkerGroup): boolean;
  players(): Player[];
  /** The actors that this worker is to have in the world now. */
  showAvatars(appearances: Appearance[]): void;
}

const cpuMs = (): number => {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
};

/** One worker's part in a run, from one group to the next. */
export class Run {
  step = 0;
  /** The actors that it has stepped last. */
  actors: Float64Array = new Float64Array(0);
  /** The last plan, and the workers that it was for. */
  plan: { leaves: Plan['leaves']; workers: readonly string[] } | undefined;
  /** Present once the last step is done. */
  digest: string | undefined;
  /** Whether it has ever taken up the run from an older worker, or agreed with one to wait. */
  hasMetOlder = false;
  /** Whether it takes part in the run now. */
  underWay = false;
  readonly counts = { steps: 0, cpuSeconds: 0, rollbacks: 0 };
  readonly #runner: BehaviorRunner;
  readonly #settings: Settings;
  readonly #log: Log;
  readonly #surroundings: Surroundings;
  /** Cameras read the one while a step writes the other. */
  readonly #buffers = [new NumberBuffer(), new NumberBuffer()];
  /** Every worker keeps all of it, so the run lasts while any one does. */
  #checkpoint: Checkpoint | undefined;

  constructor(runner: BehaviorRunner, settings: Settings, log: Log, surroundings: Surroundings) {
    this.#runner = runner;
    this.#settings = settings;
    this.#log = log;
    this.#surroundings = surroundings;
  }

  /** Returns once the workers have agreed to regroup, at a fresh checkpoint. Throws `GroupEnded` or `BehaviorError`. */
  async hold(group: WorkerGroup): Promise<void> {
    this.underWay = await this.#restore(group);
    this.hasMetOlder ||= group.own > 0;
    if (!this.underWay) return;
    await this.#work(group).finally(() => {
      this.underWay = false;
    });
  }

  async #work(group: WorkerGroup): Promise<void> {
    const { terrain, records, sight } = this.#runner;
    const { checkpointSteps, steps = Infinity, stepHz, maxLeaves, actorReach } = this.#settings;
    const { workers, own } = group;
    const mastered = mastersOf(terrain.regionCount, workers).flatMap((id, region) =>
      id === workers[own] ? region : [],
    );
    let leaves: Leaf[] = mastered.map((region) => ({ region, path: '', ms: 0, actors: 0 }));
    let players = new Players([], 1);
    const [plan, index] = [new Plan(terrain, workers.length), new CellIndex(terrain, records)];
    for (;;) {
      const [startMs, startCpuMs] = [performance.now(), cpuMs()];
      const avatars = appearancesOf(this.#runner, this.actors, players, workers.length, this.#settings);
      const report = {
        leaves,
        regroup: this.#surroundings.wantsRegroup(group),
        players: own === 0 ? this.#surroundings.players() : undefined,
      };
      const reports = (await group.round<Report>((to) => ({ facts: { ...report, appearances: avatars[to] } }))).map(
        ({ facts }) => facts,
      );
      this.#surroundings.showAvatars(reports.flatMap(({ appearances }) => appearances));
      players = new Players(reports[0].players ?? [], Math.max(sight, STAY_REACH * actorReach));

      const regroup = reports.some((each) => each.regroup);
      if (regroup || this.step >= steps || this.step % checkpointSteps === 0) await this.#save(group);
      // One more round, so that nobody goes before all have the checkpoint.
      if (regroup) return void (await group.round(() => ({})));
      if (this.step >= steps) {
        this.#finish();
        if (this.plan?.workers !== workers) this.#showEnd(group, index);
        await sleep(IDLE_MS);
        continue;
      }

      const timed = reports.flatMap((each) => each.leaves).sort(byPlace);
      const aimMs = timed.reduce((sum, { ms }) => sum + ms, 0) / (LEAVES_A_WORKER * workers.length);
      const trees = mastered.flatMap((region) =>
        rebalance(
          terrain,
          timed.filter((leaf) => leaf.region === region),
          aimMs,
          maxLeaves,
        ),
      );
      plan.deal((await group.round(() => ({ facts: trees }))).flatMap(({ facts }) => facts));
      const messages = plan.route(this.actors, records.stride, own);
      const arrived = await group.round((to) => ({ numbers: messages[to] }));
      // A large message takes many turns of its sender's event loop, so nobody steps before all have theirs.
      await group.round(() => ({}));
      index.fill(arrived.map(({ numbers }) => numbers));
      leaves = await this.#advance(group, plan, index, players);
      this.plan = { leaves: plan.leaves, workers };

      const usedMs = cpuMs() - startCpuMs;
      this.counts.steps++;
      this.counts.cpuSeconds += usedMs / 1000;
      this.#log.debug({ step: this.step, cpuMs: usedMs, leaves: leaves.length, workers: workers.length }, 'stepped');
      const restMs = startMs + 1000 / stepHz - performance.now();
      await (restMs > 0 ? sleep(restMs) : yieldToLinks());
    }
  }

  /** All take up the newest checkpoint that any has. Returns false if the run must still wait for its workers. */
  async #restore(group: WorkerGroup): Promise<boolean> {
    const { workers, own } = group;
    const facts = { step: this.#checkpoint?.step ?? -1, group: this.#checkpoint?.group ?? '' };
    const held = (await group.round(() => ({ facts }))).map((contribution) => contribution.facts);
    const step = Math.max(...held.map((each) => each.step));
    if (step < 0 && workers.length < this.#settings.minWorkers) return false;
    const giver = held.findIndex((each) => each.step === step);
    const lacks = (worker: number): boolean => held[worker].step < step || held[worker].group !== held[giver].group;
    const given = await group.round((to) => ({
      numbers: own === giver && lacks(to) ? this.#checkpoint?.actors : undefined,
    }));
    if (lacks(own)) this.#checkpoint = { ...held[giver], actors: given[giver].numbers };
    this.#checkpoint ??= { step: 0, group: group.id, actors: this.#runner.spawn() };

    const { stride } = this.#runner.records;
    const { actors } = this.#checkpoint;
    const [from, to] = [own, own + 1].map(
      (place) => stride * Math.floor((actors.length * place) / stride / workers.length),
    );
    const lostSteps = Math.max(0, this.step - this.#checkpoint.step);
    if (lostSteps > 0) this.counts.rollbacks++;
    [this.step, this.actors] = [this.#checkpoint.step, actors.subarray(from, to)];
    this.#log.info({ step: this.step, workers: workers.length, lostSteps }, 'running');
    return true;
  }

  async #save(group: WorkerGroup): Promise<void> {
    if (this.#checkpoint?.step === this.step) return;
    const parts = await group.round(() => ({ numbers: this.actors }));
    this.#checkpoint = { step: this.step, group: group.id, actors: joined(parts.map(({ numbers }) => numbers)) };
  }

  #finish(): void {
    if (this.digest || !this.#checkpoint) return;
    const { records } = this.#runner;
    const { actors } = this.#checkpoint;
    this.digest = records.digest(actors);
    this.#log.info({ step: this.step, actors: actors.length / records.stride, digest: this.digest }, 'finished');
  }

  /** After the last step no leaves are dealt, so when the workers change, the first shows the whole end to cameras. */
  #showEnd({ workers, own }: WorkerGroup, index: CellIndex): void {
    const { terrain } = this.#runner;
    const { actors } = this.#checkpoint as Checkpoint;
    index.fill([actors]);
    const leaves = Array.from({ length: terrain.regionCount }, (_, region) => {
      const box = terrain.boxOf(region);
      return { region, path: '', ms: 0, actors: index.countIn(box), box, worker: 0 };
    });
    [this.plan, this.actors] = [{ leaves, workers }, own === 0 ? actors : new Float64Array(0)];
  }

  /** Steps this worker's leaves, and gives their times. */
  async #advance(group: WorkerGroup, plan: Plan, index: CellIndex, players: Players): Promise<Leaf[]> {
    const { stride } = this.#runner.records;
    const next = this.#buffers.reverse()[0].reserve(index.numbers.length);
    const timed: Leaf[] = [];
    let at = 0;
    let yieldedMs = performance.now();
    for (const leaf of plan.leaves) {
      const { box, worker } = leaf;
      if (worker !== group.own) continue;
      const [first, startMs] = [at, cpuMs()];
      for (let row = box[1]; row < box[3]; row++) {
        at = this.#runner.stepRow(index, box, row, this.step + 1, players, next, at);
        index.forget(row - 1, box[0], box[2]);
        if (performance.now() - yieldedMs < YIELD_MS) continue;
        await yieldToLinks();
        group.check();
        yieldedMs = performance.now();
      }
      for (const row of [box[3] - 1, box[3]]) index.forget(row, box[0], box[2]);
      timed.push(predict(leaf, cpuMs() - startMs, (at - first) / stride));
    }
    [this.step, this.actors] = [this.step + 1, next.subarray(0, at)];
    return timed;
  }
}
