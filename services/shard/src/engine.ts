import { Shard, type ShardOutput, type TickPhase } from '@kiwano/overlay';
import { SILENCE_MS } from '@kiwano/rpc';
import { PUBLISH_LEAD, PUBLISH_PATIENCE, relaysPerTick } from '@kiwano/rpc/messages';
import type { Settings } from '@kiwano/runtime';
import { Pacer } from './pacer.ts';

export interface EngineEvents extends Pick<ShardOutput, 'toPeer' | 'toProxy'> {
  phase(phase: TickPhase, seconds: number): void;
  tick(seconds: number): void;
  /** Every link must be reported down before this returns. */
  stalled(forMs: number): void;
}

/** Gives the shard's state machine a clock. */
export class Engine {
  readonly pacer: Pacer;
  shard: Shard;
  readonly #create: () => Shard;
  readonly #events: EngineEvents;
  readonly #relaysPerTick: number;
  #timer: NodeJS.Timeout | undefined;
  #aliveMs = performance.now();
  #phaseStartMs = 0;
  #workMs = 0;
  #draining = false;
  #startingOver = false;
  /** The tick that is due, while it waits for the peers' positions. */
  #waitingDueMs: number | undefined;

  constructor(id: string, settings: Settings, events: EngineEvents) {
    const phaseDone = (phase: TickPhase): void => {
      const nowMs = performance.now();
      events.phase(phase, (nowMs - this.#phaseStartMs) / 1000);
      this.#phaseStartMs = nowMs;
    };
    this.#create = () => new Shard(id, settings, { toPeer: events.toPeer, toProxy: events.toProxy, phaseDone });
    this.#events = events;
    this.#relaysPerTick = relaysPerTick(settings);
    this.shard = this.#create();
    this.pacer = new Pacer(settings.tickHz);
    this.#schedule(Date.now());
  }

  /** Runs a step of the shard, unless the process has just woken from a freeze: the step is then about a world long gone. */
  run(step: (shard: Shard, nowMs: number) => void): void {
    // The old shard is done for, and may never have heard of a link that is now reported down.
    if (this.#startingOver) return;
    const startMs = performance.now();
    const stalledMs = startMs - this.#aliveMs;
    this.#aliveMs = startMs;
    if (stalledMs > SILENCE_MS) this.#startOver(stalledMs);
    else {
      step(this.shard, startMs);
      this.#workMs += performance.now() - startMs;
    }
    const dueMs = this.#waitingDueMs;
    if (dueMs === undefined || this.shard.awaitsPositions(dueMs)) return;
    this.#waitingDueMs = undefined;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#tick(dueMs), 0);
  }

  drain(): void {
    this.#draining = true;
    this.shard.drain(performance.now());
  }

  stop(): void {
    this.#waitingDueMs = undefined;
    clearTimeout(this.#timer);
  }

  /** The others have counted this shard lost, and host its avatars by now. */
  #startOver(stalledMs: number): void {
    this.#startingOver = true;
    this.#events.stalled(stalledMs);
    this.#startingOver = false;
    this.shard = this.#create();
    if (this.#draining) this.drain();
  }

  #schedule(afterUnixMs: number): void {
    const { periodMs, stride } = this.pacer;
    const tickMs = this.pacer.nextTickAfter(afterUnixMs);
    const leadMs = PUBLISH_LEAD * periodMs;
    // A shard that cannot keep up with its ticks leaves out the relays between them.
    const beatMs = periodMs / this.#relaysPerTick;
    const relaysLeft = stride > 1 ? 0 : Math.min(Math.ceil((tickMs - afterUnixMs) / beatMs), this.#relaysPerTick) - 1;
    const dueMs = tickMs - relaysLeft * beatMs;
    const step = (): void => (relaysLeft > 0 ? this.#relay(dueMs) : this.#tickWhenReady(dueMs));
    const publish = (): void => {
      this.run((shard, nowMs) => shard.publish(nowMs, dueMs));
      // The wall clock may have been set back meanwhile.
      this.#timer = setTimeout(step, Math.max(1, Math.min(dueMs - Date.now(), periodMs)));
    };
    this.#timer = setTimeout(publish, Math.max(1, dueMs - leadMs - afterUnixMs));
  }

  /** A timer can fire a millisecond early, which must not buy the same step twice. */
  #scheduleAfter(dueMs: number): void {
    const nowUnixMs = Date.now();
    this.#schedule(Math.abs(nowUnixMs - dueMs) < 3 ? dueMs + 1 : nowUnixMs);
  }

  #relay(dueMs: number): void {
    const tickMs = this.pacer.nextTickAfter(dueMs);
    this.run((shard, nowMs) => shard.relay(nowMs, Date.now()));
    // A late relay must not cost the tick.
    if (Date.now() >= tickMs) this.#tick(tickMs);
    else this.#scheduleAfter(dueMs);
  }

  #tickWhenReady(dueMs: number): void {
    if (this.shard.awaitsPositions(dueMs)) {
      this.#waitingDueMs = dueMs;
      this.#timer = setTimeout(() => this.#tick(dueMs), PUBLISH_PATIENCE * this.pacer.periodMs);
    } else this.#tick(dueMs);
  }

  #tick(dueMs: number): void {
    this.#waitingDueMs = undefined;
    const unixMs = Date.now();
    this.run((shard, nowMs) => {
      this.#phaseStartMs = nowMs;
      shard.tick(nowMs, unixMs, this.pacer.pace(nowMs));
      this.#events.tick((performance.now() - nowMs) / 1000);
    });
    this.pacer.record(
      Math.min(this.#workMs, SILENCE_MS),
      Math.min(Math.max(0, unixMs - dueMs), SILENCE_MS),
      performance.now(),
    );
    this.#workMs = 0;
    this.#scheduleAfter(dueMs);
  }
}
