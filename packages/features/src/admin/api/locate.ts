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

/**
 * Asks the shards of the avatar's proxy, and all if those do not have it. Undefined means offline: for a while no proxy
 * has had the avatar, or all shards have answered that they do not host it.
 */
export async function locate(
  shards: ShardCaller,
  request: Partial<FindRequest> & { id: string },
  patience: Patience,
): Promise<Located | undefined> {
  let askAll = false;
  for (let missedSinceMs: number | undefined; ; ) {
    const askedMs = shards.clock.nowMs();
    const among: ShardReport[] | undefined = askAll ? undefined : await shards.likelyHosts(request.id);
    const question = { withView: false, target: '', ...request };
    const answers = await shards.search(FIND, question, ({ found }) => !!found, among);
    const [host] = answers
      .flatMap(({ shard, reply }) => (reply?.found ? ({ ...reply.found, shard } as Located) : []))
      .sort(newestFirst);
    if (host && (host.surroundings || !request.withView)) return host;

    if (!host && among?.length) askAll = true;
    const silent = shards.list.length === 0 || answers.some(({ reply }) => !reply);
    missedSinceMs = host || silent || among?.length ? undefined : (missedSinceMs ?? shards.clock.nowMs());
    if (missedSinceMs !== undefined && askedMs - missedSinceMs >= OFFLINE_AFTER_MS) return undefined;
    await patience.wait(silent ? 'a shard does not answer' : 'the avatar is between two shards');
  }
}

export async function locateOrRefuse(...request: Parameters<typeof locate>): Promise<Located> {
  const found = await locate(...request);
  if (!found) throw new HttpError('not_found', `${JSON.stringify(request[1].id)} is not online`);
  return found;
}
