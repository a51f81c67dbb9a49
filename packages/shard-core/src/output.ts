import type { ShardToProxy, ShardToShard } from '@kiwano/rpc/messages';
import type { TickPhase } from './time.ts';

export interface ShardOutput {
  toPeer(id: string, message: ShardToShard): void;
  toProxy(id: string, message: ShardToProxy): void;
  /** Set if `toProxy` is done with a batch's frames when it returns. That spares a copy of nearly all that a tick writes. */
  readonly borrowsFrames?: boolean;
  /** Marks the end of each phase of a tick, for a caller that has a clock. */
  phaseDone?(phase: TickPhase): void;
}
