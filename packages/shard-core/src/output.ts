import type { ShardToProxy, ShardToShard } from '@kiwano/rpc/messages';
import type { TickPhase } from './time.ts';

export interface ShardOutput {
  toPeer(id: string, message: ShardToShard): void;
  toProxy(id: string, message: ShardToProxy): void;
  /** Marks the end of each phase of a tick, for a caller that has a clock. */
  phaseDone?(phase: TickPhase): void;
}
