import { HttpError, type Patience, type ShardCaller } from '@kiwano/allocator-core';
import type { ShardReport } from '@kiwano/registry/pure';
import type { FindRequest, FoundAvatar, Whereabouts } from '../messages.pb.ts';
import { FIND } from '../methods.ts';

/** Longer than a transfer takes, or the way from a `welcome` to a shard. */
const OFFLINE_AFTER_MS = 600;

export interface Located extends Whereabouts {
  record: FoundAvatar;
  shard: ShardReport;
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
    const askedMs = shards.clock.nowMs();
    const answers = await shards.search(FIND, { withView: false, target: '', ...request }, ({ found }) => !!found);
    const [host] = answers
      .flatMap(({ shard, reply }) => (reply?.found ? ({ ...reply.found, shard } as Located) : []))
      .sort(newestFirst);
    if (host && (host.surroundings || !request.withView)) return host;

    const silent = answers.length === 0 || answers.some(({ reply }) => !reply);
    missedSinceMs = host || silent ? undefined : (missedSinceMs ?? shards.clock.nowMs());
    if (missedSinceMs !== undefined && askedMs - missedSinceMs >= OFFLINE_AFTER_MS) return undefined;
    await patience.wait(silent ? 'a shard does not answer' : 'the avatar is between two shards');
  }
}

export async function locateOrRefuse(...request: Parameters<typeof locate>): Promise<Located> {
  const found = await locate(...request);
  if (!found) throw new HttpError('not_found', `${JSON.stringify(request[1].id)} is not online`);
  return found;
}
