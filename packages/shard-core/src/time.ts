/** How the scheduler's ticks are going. */
export interface Pace {
  /** The share of the tick budget in use. */
  busy: number;
  lateForMs: number;
}

/** The phases of a tick, in their order. */
export const TICK_PHASES = ['inputs', 'triangulate', 'views', 'transfers', 'borders', 'send'] as const;
export type TickPhase = (typeof TICK_PHASES)[number];

/** The time of the message or tick that a shard is handling. */
export class ShardTime {
  nowMs = 0;
  /** The time between the last two ticks, which grows under overload. */
  tickMs: number;
  pace: Pace = { busy: 0, lateForMs: 0 };
  /** Absent between ticks. */
  phase: TickPhase | undefined;
  /** When an avatar or a late input was last passed on. */
  lastHandoverMs = -Infinity;

  constructor(tickHz: number) {
    this.tickMs = 1000 / tickHz;
  }

  /**
   * How long to wait for what another shard is about to send: a host's confirmation, or a forwarded input.
   * It also covers the time that a lost shard's avatars need to be inserted again.
   */
  get patienceMs(): number {
    return 1200 + 3 * this.tickMs;
  }
}
