import type { Allocator } from '@kiwano/allocator-core';
import { memberFor } from '@kiwano/geometry';
import { DEFAULT_SPACE } from '@kiwano/protocol';
import type { CountReply, CountRequest } from '../messages.pb.ts';
import { COUNT_SPACES } from '../methods.ts';

type Replies = (CountReply | undefined)[];

/**
 * The replies of all shards that may have avatars in the spaces asked about, with undefined for a silent one. For one
 * space, any shard names the keeper, and the keeper the hosts. Wherever that trail is in doubt, every shard is asked.
 */
export async function askHosts(shards: Allocator['shards'], request: CountRequest): Promise<Replies> {
  const [name = DEFAULT_SPACE, ...more] = request.names;
  const followed = name !== DEFAULT_SPACE && more.length === 0 ? await follow(shards, name, request) : undefined;
  return followed ?? (await shards.askAll(COUNT_SPACES, request)).map(({ reply }) => reply);
}

async function follow(shards: Allocator['shards'], name: string, request: CountRequest): Promise<Replies | undefined> {
  const { list } = shards;
  const replies = new Map<string, CountReply>();
  const first = memberFor(name, list);
  for (let next = first ? [first] : []; next.length > 0; ) {
    const round = await Promise.all(next.map((shard) => shards.ask(shard, COUNT_SPACES, request)));
    for (const [index, reply] of round.entries()) {
      // Its silence has taken long enough, and the caller decides whether to try again.
      if (!reply) return [undefined];
      if (reply.peers !== list.length - 1) return undefined;
      replies.set(next[index].id, reply);
    }
    const named = new Set(round.flatMap((reply) => reply?.others ?? []).filter((id) => !replies.has(id)));
    next = list.filter(({ id }) => named.has(id));
    if (next.length < named.size) return undefined;
  }
  return [...replies.values()];
}
