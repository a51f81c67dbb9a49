import { ERROR_CODES } from '@kiwano/protocol';
import { zeroCounts } from '@kiwano/runtime/pure';

/** What a proxy's logic counts for its metrics. */
export class ProxyCounts {
  readonly refusals = zeroCounts(ERROR_CODES);
  /** By whether the join resumed. */
  readonly joins = zeroCounts(['false', 'true']);
  /** Of the clients that it has asked to move, and of those that have come. */
  readonly relocations = zeroCounts(['stayed', 'arrived']);
  readonly resets = zeroCounts(['shard_lost', 'gap', 'slow_reader']);
}
