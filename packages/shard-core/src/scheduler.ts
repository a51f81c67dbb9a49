import { fromSteps } from '@kiwano/protocol';
import type { ShardReport } from '@kiwano/registry/pure';
import {
  beatsPerTick,
  type CallHandler,
  handling,
  type LinkEvents,
  ORDER,
  type ProxyToShard,
  PUBLISH_LEAD,
  PUBLISH_PATIENCE,
  type ShardToShard,
  SILENCE_MS,
} from '@kiwano/rpc/messages';
import { type Clock, ScopedClock, type Timer } from '@kiwano/runtime/pure';
import type { ShardFeatureFactory } from './feature.ts';
import type { ShardOutput } from './output.ts';
import { Pacer } from './pacer.ts';
import type { ShardSettings } from './settings.ts';
import { Shard } from './shard.ts';
import type { TickPhase } from './time.ts';

/** Ticks that run late for less than this do not yet ask for another shard. */
const LATE_AFTER_MS = 1000;

/** An empty shard that has heard nothing for so many ticks rests: it ticks only this often, until it hears something. */
const [QUIET_TICKS, RESTING_MS] = [3, 1000];

export interface SchedulerOptions extends Pick<ShardOutput, 'toPeer' | 'toProxy' | 'borrowsFrames'> {
  id: string;
  settings: ShardSettings;
  clock: Clock;
  /** Called for each start of the shard, with a clock that stops when that start is over. */
  features(clock: Clock): ShardFeatureFactory[];
  phaseDone(phase: TickPhase, seconds: number): void;
  tickDone(seconds: number): void;
  /** Every link must be reported down before this returns. */
  stalled(forMs: number): void;
}

/** Decides when a shard publishes its border, beats and ticks, and starts it over after a freeze. */
export class Scheduler {
  readonly pacer: Pacer;
  shard: Shard;
  readonly #options: SchedulerOptions;
  readonly #clock: ScopedClock;
  #featureClock: ScopedClock;
  #timer: Timer | undefined;
  #aliveMs: number;
  #phaseStartMs = 0;
  #workMs = 0;
  #draining = false;
  #startingOver = false;
  #quietTicks = 0;
  /** While it rests, when its last tick was due. */
  #restingSinceMs: number | undefined;
  /** The tick that is due, while it waits for the peers' positions. */
  #waitingDueMs: number | undefined;

  constructor(options: SchedulerOptions) {
    this.#options = options;
    this.#clock = new ScopedClock(options.clock);
    this.#featureClock = new ScopedClock(this.#clock);
    this.#aliveMs = this.#clock.nowMs();
    this.shard = this.#createShard();
    this.pacer = new Pacer(options.settings.tickHz);
    this.#schedule(this.#clock.unixMs());
  }

  get peerEvents(): LinkEvents<ShardToShard> {
    return {
      up: (id) => this.run((shard, nowMs) => shard.peerUp(id, nowMs)),
      packet: (id, message) => this.run((shard, nowMs) => shard.fromPeer(id, message, nowMs)),
      down: (id) => this.run((shard, nowMs) => shard.peerDown(id, nowMs)),
    };
  }

  get proxyEvents(): LinkEvents<ProxyToShard> {
    return {
      up: (id) => this.run((shard, nowMs) => shard.proxyUp(id, nowMs)),
      packet: (id, message) => this.run((shard, nowMs) => shard.fromProxy(id, message, nowMs)),
      down: (id) => this.run((shard, nowMs) => shard.proxyDown(id, nowMs)),
    };
  }

  /** What the shard reports to the registry. */
  get load(): Omit<ShardReport, 'id' | 'address' | 'geometry' | 'k'> {
    const { status, hosted, outBorder, barycenter, counts } = this.shard.summary();
    const { busy, lateForMs } = this.pacer.pace(this.#clock.nowMs());
    return {
      status,
      hosted,
      outBorder,
      barycenter: barycenter ? { x: fromSteps(barycenter.x), y: fromSteps(barycenter.y) } : null,
      transfers: Object.values(counts.transfers).reduce((sum, count) => sum + count),
      busy,
      late: lateForMs >= LATE_AFTER_MS,
    };
  }

  /** The dispatcher's orders, and the features' calls. Each goes to the present start of the shard. */
  get calls(): CallHandler[] {
    const obey = handling(ORDER, ({ order }) => ({
      accepted: order?.$case === 'splitTo' ? this.shard.split(order.value) : this.shard.merge(),
    }));
    const answers = this.shard.calls.map(({ call }, index) =>
      handling(call, (request) => this.shard.calls[index].answer(request)),
    );
    return [obey, ...answers].map(({ call, answer }) =>
      handling(call, (request) => {
        this.wake();
        return answer(request);
      }),
    );
  }

  /** Runs a step of the shard, unless the process has just woken from a freeze: the step is then about a world long gone. */
  run(step: (shard: Shard, nowMs: number) => void): void {
    this.wake();
    this.#run(step);
  }

  /** Makes sure that it runs the next ticks, also if it is empty. */
  wake(): void {
    this.#quietTicks = 0;
    this.#endRest();
  }

  #run(step: (shard: Shard, nowMs: number) => void): void {
    // The old shard is done for, and may never have heard of a link that is now reported down.
    if (this.#startingOver) return;
    const startMs = this.#clock.nowMs();
    const stalledMs = startMs - this.#aliveMs;
    this.#aliveMs = startMs;
    if (stalledMs > SILENCE_MS) this.#startOver(stalledMs);
    else {
      step(this.shard, startMs);
      this.#workMs += this.#clock.nowMs() - startMs;
    }

    const dueMs = this.#waitingDueMs;
    if (dueMs === undefined || this.shard.awaitsPositions(dueMs)) return;
    this.#waitingDueMs = undefined;
    this.#timer?.cancel();
    this.#timer = this.#clock.after(0, () => this.#tick(dueMs));
  }

  drain(): void {
    this.#draining = true;
    this.wake();
    this.shard.drain(this.#clock.nowMs());
  }

  stop(): void {
    this.#waitingDueMs = undefined;
    this.#featureClock.stop();
    this.#clock.stop();
  }

  #createShard(): Shard {
    const { id, settings, toPeer, toProxy, borrowsFrames, features } = this.#options;
    const phaseDone = (phase: TickPhase): void => {
      const nowMs = this.#clock.nowMs();
      this.#options.phaseDone(phase, (nowMs - this.#phaseStartMs) / 1000);
      this.#phaseStartMs = nowMs;
    };
    return new Shard(id, settings, { toPeer, toProxy, borrowsFrames, phaseDone }, features(this.#featureClock));
  }

  /** The others have counted this shard lost, and host its avatars by now. */
  #startOver(stalledMs: number): void {
    this.#startingOver = true;
    this.#options.stalled(stalledMs);
    this.#startingOver = false;
    this.#featureClock.stop();
    this.#featureClock = new ScopedClock(this.#clock);
    this.shard = this.#createShard();
    if (this.#draining) this.drain();
  }

  #schedule(afterUnixMs: number): void {
    const clock = this.#clock;
    const { periodMs, stride } = this.pacer;
    const beats = beatsPerTick(this.#options.settings);
    const tickMs = this.pacer.nextTickAfter(afterUnixMs);
    // A shard that cannot keep up with its ticks leaves out the beats between them.
    const beatMs = periodMs / beats;
    const beatsLeft = stride > 1 ? 0 : Math.min(Math.ceil((tickMs - afterUnixMs) / beatMs), beats) - 1;
    const dueMs = tickMs - beatsLeft * beatMs;
    const step = (): void => (beatsLeft > 0 ? this.#beat(dueMs) : this.#tickWhenReady(dueMs));
    const publish = (): void => {
      this.#run((shard, nowMs) => shard.publish(nowMs, dueMs, beatsLeft > 0));
      // The wall clock may have been set back meanwhile.
      this.#timer = clock.after(Math.max(1, Math.min(dueMs - clock.unixMs(), periodMs)), step);
    };
    this.#timer = clock.after(Math.max(1, dueMs - PUBLISH_LEAD * periodMs - afterUnixMs), publish);
  }

  /** A timer can fire a millisecond early, which must not buy the same step twice. */
  #scheduleAfter(dueMs: number): void {
    const unixMs = this.#clock.unixMs();
    this.#schedule(Math.abs(unixMs - dueMs) < 3 ? dueMs + 1 : unixMs);
  }

  #beat(dueMs: number): void {
    const tickMs = this.pacer.nextTickAfter(dueMs);
    this.#run((shard, nowMs) => shard.beat(nowMs, this.#clock.unixMs()));
    // A late beat must not cost the tick.
    if (this.#clock.unixMs() >= tickMs) this.#tick(tickMs);
    else this.#scheduleAfter(dueMs);
  }

  #tickWhenReady(dueMs: number): void {
    if (this.shard.awaitsPositions(dueMs)) {
      this.#waitingDueMs = dueMs;
      this.#timer = this.#clock.after(PUBLISH_PATIENCE * this.pacer.periodMs, () => this.#tick(dueMs));
    } else this.#tick(dueMs);
  }

  #tick(dueMs: number): void {
    const clock = this.#clock;
    const unixMs = clock.unixMs();
    this.#waitingDueMs = undefined;
    this.#run((shard, nowMs) => {
      this.#phaseStartMs = nowMs;
      shard.tick(nowMs, unixMs, this.pacer.pace(nowMs));
      this.#options.tickDone((clock.nowMs() - nowMs) / 1000);
    });
    const delayMs = Math.min(Math.max(0, unixMs - dueMs), SILENCE_MS);
    this.pacer.record(Math.min(this.#workMs, SILENCE_MS), delayMs, clock.nowMs());
    this.#workMs = 0;
    const { periodMs, stride } = this.pacer;
    this.#quietTicks = this.shard.empty && !this.#draining && stride === 1 ? this.#quietTicks + 1 : 0;
    if (this.#quietTicks >= QUIET_TICKS && RESTING_MS >= 2 * periodMs) {
      this.#restingSinceMs = dueMs;
      this.#timer = clock.after(RESTING_MS - periodMs / 2, () => this.#endRest());
    } else this.#scheduleAfter(dueMs);
  }

  #endRest(): void {
    const [clock, sinceMs] = [this.#clock, this.#restingSinceMs];
    if (sinceMs === undefined) return;
    this.#restingSinceMs = undefined;
    this.#timer?.cancel();
    // They had nothing to do, and an alert on the rate of ticks must not take them for missed.
    const rested = Math.floor(Math.min(clock.unixMs() - sinceMs, RESTING_MS) / this.pacer.periodMs);
    for (let tick = 0; tick < rested; tick++) {
      this.pacer.record(0, 0, clock.nowMs());
      this.#options.tickDone(0);
    }
    this.#scheduleAfter(sinceMs);
  }
}
