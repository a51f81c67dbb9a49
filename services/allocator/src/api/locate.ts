import { setTimeout as sleep } from 'node:timers/promises';
import type { ShardReport } from '@kiwano/registry';
import type { AvatarRecord, FindRequest, Whereabouts } from '@kiwano/rpc/messages';
import { HttpError } from '../http-error.ts';
import type { ShardCaller } from '../shard-caller.ts';

/** Longer than a transfer takes, or the way from a `welcome` to a shard. */
const OFFLINE_AFTER_MS = 600;

/** Outlasts the loss of a shard, until its avatars are inserted again and the registry has forgotten it. */
const PATIENCE_MS = 5000;
const RETRY_MS = 50;

export interface Located extends Whereabouts {
  record: AvatarRecord;
  shard: ShardReport;
}

/** One request's time to try again. */
export class Patience {
  readonly #untilMs = performance.now() + PATIENCE_MS;

  /** Waits a moment, or gives up with `problem`. */
  async wait(problem: string): Promise<void> {
    if (performance.now() >= this.#untilMs) throw new HttpError('unavailable', problem);
    await sleep(RETRY_MS);
  }
}

function newestFirst({ record: a }: Located, { record: b }: Located): number {
  return b.connection - a.connection || b.insertion - a.insertion || b.transfer - a.transfer;
}

/** Asks every shard. Undefined means offline: all have answered for a while that they do not host the avatar. */
export async function locate(
  shards: ShardCaller,
  request: Partial<FindRequest> & { id: string },
  patience: Patience,
): Promise<Located | undefined> {
  for (let missedSinceMs: number | undefined; ; ) {
    const askedMs = performance.now();
    const answers = await shards.search('find', { withView: false, target: '', ...request }, ({ found }) => !!found);
    const [host] = answers
      .flatMap(({ shard, reply }) => (reply?.found ? ({ ...reply.found, shard } as Located) : []))
      .sort(newestFirst);
    if (host && (host.surroundings || !request.withView)) return host;

    const silent = answers.length === 0 || answers.some(({ reply }) => !reply);
    missedSinceMs = host || silent ? undefined : (missedSinceMs ?? performance.now());
    if (missedSinceMs !== undefined && askedMs - missedSinceMs >= OFFLINE_AFTER_MS) return undefined;
    await patience.wait(silent ? 'a shard does not answer' : 'the avatar is between two shards');
  }
}

export async function locateOrRefuse(...request: Parameters<typeof locate>): Promise<Located> {
  const found = await locate(...request);
  if (!found) throw new HttpError('not_found', `${JSON.stringify(request[1].id)} is not online`);
  return found;
}
