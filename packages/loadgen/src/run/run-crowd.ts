import { setTimeout as sleep } from 'node:timers/promises';
import type { WorldAccess } from './client.ts';
import { CrowdError } from './crowd-error.ts';
import { Distribution } from './distribution.ts';
import { FleetWatch } from './fleet-watch.ts';
import { Gateways, MAX_CARRIED } from './gateways.ts';
import { LatencyMeter } from './latency-meter.ts';
import { MAX_PLAYERS, Players } from './players.ts';
import type { Progress } from './progress.ts';
import { type Checkpoint, count, type Report } from './report.ts';
import type { Script } from './script.ts';
import { verifyViews } from './verify.ts';

/** An avatar sends at most one move a step: 40 a second at any speed, which a proxy takes from a player. */
export const STEP_MS = 25;

const SAMPLE_MS = 500;

/** Views fill within a tick or two of a join, and the last moves arrive as fast. */
const SETTLE_TICKS = 3;

export interface RunOptions extends WorldAccess {
  /** How many gateway connections carry the crowd. They need `apiKey`. Unset, each avatar has a socket. */
  gateways?: number;
  /** Pauses the crowd this many times, evenly and last at its end. The run stops at the first that is wrong. */
  verify?: { checkpoints: number; settleMs: number };
  progress?: Progress;
  /** Takes the crowd out of the world, and rejects the run with its reason. */
  signal?: AbortSignal;
}

/** Plays a script in real time through a fleet. Throws `CrowdError` if an avatar cannot join or stay. */
export async function runCrowd(script: Script, options: RunOptions): Promise<Report> {
  const most = options.gateways ? MAX_CARRIED : MAX_PLAYERS;
  if (script.peak > most) {
    throw new CrowdError(`${count(script.peak, 'avatar')} at once are more than the ${most} that one run holds`);
  }
  return new Run(script, options).complete();
}

class Run {
  readonly #script: Script;
  readonly #options: RunOptions;
  readonly #latency = new LatencyMeter();
  readonly #viewSize = new Distribution();
  readonly #players: Players;
  readonly #gateways: Gateways | undefined;
  readonly #fleet: FleetWatch | undefined;
  readonly #checkpoints: Checkpoint[] = [];
  #playedMs = 0;
  #avatarMs = 0;

  constructor(script: Script, options: RunOptions) {
    this.#script = script;
    this.#options = options;
    this.#gateways = options.gateways ? new Gateways(this.#latency) : undefined;
    this.#players = new Players(options, this.#latency, this.#gateways);
    this.#fleet = options.apiKey === undefined ? undefined : new FleetWatch(options.url, options.apiKey);
  }

  async complete(): Promise<Report> {
    const players = this.#players;
    try {
      await this.#fleet?.start();
      await this.#gateways?.open(this.#options);
      this.#script.play(0, players);
      await this.#rest();
      const bytesOfJoining = players.bytesReceived;
      await this.#playLegs();
      await this.#rest();
      await players.removeAll();
      // Figures that show the crowd gone hold all its transfers.
      await this.#fleet?.catchUp(0);
      return this.#report(bytesOfJoining);
    } finally {
      this.#fleet?.stop();
      this.#options.progress?.clear();
      await players.removeAll();
      await this.#gateways?.close();
    }
  }

  async #playLegs(): Promise<void> {
    const { verify, progress } = this.#options;
    const { durationMs } = this.#script;
    const legs = verify && durationMs > 0 ? verify.checkpoints : 1;
    for (let leg = 1; leg <= legs; leg++) {
      await this.#playTo(durationMs * (leg / legs));
      if (!verify) return;
      await this.#joined();
      const verdict = await verifyViews(this.#players.present(), verify.settleMs, () => {
        this.#check('pausing');
        return this.#gateways?.fetchViews();
      });
      const atSeconds = seconds(this.#playedMs);
      this.#checkpoints.push({ atSeconds, ...verdict });
      const exact = `${(verdict.views - verdict.wrongViews).toLocaleString('en')} of ${count(verdict.views, 'view')} exact`;
      progress?.note(`checkpoint ${leg} of ${legs} at ${atSeconds} s: ${exact} after ${verdict.waitedMs} ms`);
      if (verdict.wrongViews > 0) return;
    }
  }

  async #playTo(endMs: number): Promise<void> {
    const originMs = performance.now() - this.#playedMs;
    let sampledMs = this.#playedMs;
    do {
      await sleep(STEP_MS);
      this.#check('moving');
      this.#playedMs = Math.min(endMs, performance.now() - originMs);
      if (this.#playedMs - sampledMs >= SAMPLE_MS || this.#playedMs === endMs) {
        const present = this.#players.present();
        if (this.#gateways) this.#gateways.sampleViews((size) => this.#viewSize.record(size));
        else for (const { avatar } of present) this.#viewSize.record(avatar.neighbors.size);
        this.#avatarMs += present.length * (this.#playedMs - sampledMs);
        sampledMs = this.#playedMs;
      }
      this.#script.play(this.#playedMs, this.#players);
    } while (this.#playedMs < endMs);
  }

  async #joined(): Promise<void> {
    while (this.#players.busy) {
      await sleep(STEP_MS);
      this.#check('joining');
    }
  }

  /** Lets the views and the fleet's figures catch up with the crowd. */
  async #rest(): Promise<void> {
    await this.#joined();
    const present = this.#players.present();
    if (present.length > 0) await sleep((SETTLE_TICKS * 1000) / present[0].avatar.world.tickHz);
    await this.#fleet?.catchUp(present.length);
    this.#check('pausing');
  }

  /** Every wait comes by here, so that a run always shows life and never outlasts a failure. */
  #check(doing: string): void {
    this.#options.signal?.throwIfAborted();
    if (this.#players.failure) throw this.#players.failure;
    this.#options.progress?.status(() => {
      const time = `${seconds(this.#playedMs).toFixed(1)} of ${seconds(this.#script.durationMs)} s`;
      const crowd = `${count(this.#players.present().length, 'avatar')}, ${count(this.#players.moves, 'move')}`;
      return `${doing}: ${time}, ${crowd}${this.#fleet ? `, ${count(this.#fleet.figures.shards, 'shard')}` : ''}`;
    });
  }

  #report(bytesOfJoining: number): Report {
    const { joins, moves, bytesReceived, errors } = this.#players;
    const rate = ((bytesReceived - bytesOfJoining) * 1000) / this.#avatarMs;
    return {
      avatars: joins,
      avatarsAtOnce: this.#script.peak,
      seconds: seconds(this.#playedMs),
      moves,
      codec: this.#options.codec,
      gateways: this.#options.gateways ?? null,
      viewSize: this.#viewSize.summary(),
      latencyMs: this.#latency.latencyMs.summary(),
      untimedMoves: this.#latency.forgotten,
      bytesReceived,
      bytesPerAvatarSecond: this.#avatarMs > 0 ? Math.round(rate) : null,
      fleet: this.#fleet?.figures ?? null,
      errors,
      exact: this.#options.verify ? this.#checkpoints.every(({ wrongViews }) => wrongViews === 0) : null,
      checkpoints: this.#checkpoints,
    };
  }
}

function seconds(ms: number): number {
  return Math.round(ms / 100) / 10;
}
