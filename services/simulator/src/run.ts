import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises';
import type { Logger, Settings } from '@kiwano/runtime';
import {
  byPlace,
  CellIndex,
  type Director,
  joined,
  type Leaf,
  mastersOf,
  Plan,
  type Player,
  Players,
  predict,
  Room,
  rebalance,
} from '@kiwano/simulation';
import { type Appearance, appearancesOf, STAY_REACH } from './cast.ts';
import type { Meeting } from './meeting.ts';

/** The leaves that a worker should have. Its share can then be cut to within a few percent. */
const LEAVES_A_WORKER = 24;

/** Links must be served meanwhile, or the others would count this worker lost. */
const BREATHE_MS = 50;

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
  /** The one that made it. Two meetings hold the same step in different orders. */
  meeting: string;
  actors: Float64Array;
}

export interface Surroundings {
  wantsRegroup(meeting: Meeting): boolean;
  players(): Player[];
  /** The actors that this worker is to have in the world now. */
  embody(appearances: Appearance[]): void;
}

const cpuMs = (): number => {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
};

/** One worker's part in a run, from one meeting to the next. */
export class Run {
  step = 0;
  /** The actors that it has stepped last. */
  actors: Float64Array = new Float64Array(0);
  /** The last plan, and the workers that it was for. */
  plan: { leaves: Plan['leaves']; workers: readonly string[] } | undefined;
  /** Present once the last step is done. */
  digest: string | undefined;
  /** Whether it has ever taken up the run from an older worker, or agreed with one to wait. */
  hasMetElder = false;
  /** Whether it takes part in the run now. */
  underWay = false;
  readonly counts = { steps: 0, cpuSeconds: 0, rollbacks: 0 };
  readonly #director: Director;
  readonly #settings: Settings;
  readonly #log: Logger;
  readonly #surroundings: Surroundings;
  /** Cameras read the one while a step writes the other. */
  readonly #rooms = [new Room(), new Room()];
  /** Every worker keeps all of it, so the run lasts while any one does. */
  #checkpoint: Checkpoint | undefined;

  constructor(director: Director, settings: Settings, log: Logger, surroundings: Surroundings) {
    this.#director = director;
    this.#settings = settings;
    this.#log = log;
    this.#surroundings = surroundings;
  }

  /** Returns once the workers have agreed to regroup, at a fresh checkpoint. Throws `Adjourned` or `BehaviorError`. */
  async hold(meeting: Meeting): Promise<void> {
    this.underWay = await this.#restore(meeting);
    this.hasMetElder ||= meeting.own > 0;
    if (!this.underWay) return;
    await this.#work(meeting).finally(() => {
      this.underWay = false;
    });
  }

  async #work(meeting: Meeting): Promise<void> {
    const { terrain, records, sight } = this.#director;
    const { checkpointSteps, steps = Infinity, stepHz, maxLeaves, actorReach } = this.#settings;
    const { workers, own } = meeting;
    const mastered = mastersOf(terrain.regionCount, workers).flatMap((id, region) =>
      id === workers[own] ? region : [],
    );
    let leaves: Leaf[] = mastered.map((region) => ({ region, path: '', ms: 0, actors: 0 }));
    let players = new Players([], 1);
    const [plan, index] = [new Plan(terrain, workers.length), new CellIndex(terrain, records)];
    for (;;) {
      const [startMs, startCpuMs] = [performance.now(), cpuMs()];
      const cast = appearancesOf(this.#director, this.actors, players, workers.length, this.#settings);
      const report = {
        leaves,
        regroup: this.#surroundings.wantsRegroup(meeting),
        players: own === 0 ? this.#surroundings.players() : undefined,
      };
      const reports = (await meeting.round<Report>((to) => ({ facts: { ...report, appearances: cast[to] } }))).map(
        ({ facts }) => facts,
      );
      this.#surroundings.embody(reports.flatMap(({ appearances }) => appearances));
      players = new Players(reports[0].players ?? [], Math.max(sight, STAY_REACH * actorReach));

      const regroup = reports.some((each) => each.regroup);
      if (regroup || this.step >= steps || this.step % checkpointSteps === 0) await this.#save(meeting);
      // One more round, so that nobody goes before all have the checkpoint.
      if (regroup) return void (await meeting.round(() => ({})));
      if (this.step >= steps) {
        this.#finish();
        if (this.plan?.workers !== workers) this.#exhibit(meeting, index);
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
      plan.deal((await meeting.round(() => ({ facts: trees }))).flatMap(({ facts }) => facts));
      const parcels = plan.route(this.actors, records.stride, own);
      const arrived = await meeting.round((to) => ({ numbers: parcels[to] }));
      // A large parcel takes many turns of its sender's event loop, so nobody steps before all have theirs.
      await meeting.round(() => ({}));
      index.fill(arrived.map(({ numbers }) => numbers));
      leaves = await this.#advance(meeting, plan, index, players);
      this.plan = { leaves: plan.leaves, workers };

      const usedMs = cpuMs() - startCpuMs;
      this.counts.steps++;
      this.counts.cpuSeconds += usedMs / 1000;
      this.#log.debug({ step: this.step, cpuMs: usedMs, leaves: leaves.length, workers: workers.length }, 'stepped');
      const restMs = startMs + 1000 / stepHz - performance.now();
      await (restMs > 0 ? sleep(restMs) : breathe());
    }
  }

  /** All take up the newest checkpoint that any has. Returns false if the run must still wait for its workers. */
  async #restore(meeting: Meeting): Promise<boolean> {
    const { workers, own } = meeting;
    const facts = { step: this.#checkpoint?.step ?? -1, meeting: this.#checkpoint?.meeting ?? '' };
    const held = (await meeting.round(() => ({ facts }))).map((word) => word.facts);
    const step = Math.max(...held.map((each) => each.step));
    if (step < 0 && workers.length < this.#settings.minWorkers) return false;
    const giver = held.findIndex((each) => each.step === step);
    const lacks = (worker: number): boolean => held[worker].step < step || held[worker].meeting !== held[giver].meeting;
    const given = await meeting.round((to) => ({
      numbers: own === giver && lacks(to) ? this.#checkpoint?.actors : undefined,
    }));
    if (lacks(own)) this.#checkpoint = { ...held[giver], actors: given[giver].numbers };
    this.#checkpoint ??= { step: 0, meeting: meeting.id, actors: this.#director.spawn() };

    const { stride } = this.#director.records;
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

  async #save(meeting: Meeting): Promise<void> {
    if (this.#checkpoint?.step === this.step) return;
    const parts = await meeting.round(() => ({ numbers: this.actors }));
    this.#checkpoint = { step: this.step, meeting: meeting.id, actors: joined(parts.map(({ numbers }) => numbers)) };
  }

  #finish(): void {
    if (this.digest || !this.#checkpoint) return;
    const { records } = this.#director;
    const { actors } = this.#checkpoint;
    this.digest = records.digest(actors);
    this.#log.info({ step: this.step, actors: actors.length / records.stride, digest: this.digest }, 'finished');
  }

  /** After the last step no leaves are dealt, so when the workers change, the first shows the whole end to cameras. */
  #exhibit({ workers, own }: Meeting, index: CellIndex): void {
    const { terrain } = this.#director;
    const { actors } = this.#checkpoint as Checkpoint;
    index.fill([actors]);
    const leaves = Array.from({ length: terrain.regionCount }, (_, region) => {
      const box = terrain.boxOf(region);
      return { region, path: '', ms: 0, actors: index.countIn(box), box, worker: 0 };
    });
    [this.plan, this.actors] = [{ leaves, workers }, own === 0 ? actors : new Float64Array(0)];
  }

  /** Steps this worker's leaves, and gives their times. */
  async #advance(meeting: Meeting, plan: Plan, index: CellIndex, players: Players): Promise<Leaf[]> {
    const { stride } = this.#director.records;
    const next = this.#rooms.reverse()[0].reserve(index.numbers.length);
    const timed: Leaf[] = [];
    let at = 0;
    let breathedMs = performance.now();
    for (const leaf of plan.leaves) {
      const { box, worker } = leaf;
      if (worker !== meeting.own) continue;
      const [first, startMs] = [at, cpuMs()];
      for (let row = box[1]; row < box[3]; row++) {
        at = this.#director.stepRow(index, box, row, this.step + 1, players, next, at);
        index.forget(row - 1, box[0], box[2]);
        if (performance.now() - breathedMs < BREATHE_MS) continue;
        await breathe();
        meeting.check();
        breathedMs = performance.now();
      }
      for (const row of [box[3] - 1, box[3]]) index.forget(row, box[0], box[2]);
      timed.push(predict(leaf, cpuMs() - startMs, (at - first) / stride));
    }
    [this.step, this.actors] = [this.step + 1, next.subarray(0, at)];
    return timed;
  }
}
