import { handling } from '@kiwano/rpc/messages';
import type { Meter } from '@kiwano/runtime/pure';
import type { ShardContext, ShardFeature } from '@kiwano/shard-core';
import type { CountReply, CountRequest } from '../messages.pb.ts';
import { COUNT_SPACES } from '../methods.ts';

type Parts = Pick<ShardContext, 'table' | 'peers' | 'directory' | 'summary'>;

/** Tells allocators and Prometheus which spaces a shard has. */
export function countSpaces({ table, peers, directory, summary }: Parts, meter: Meter): ShardFeature {
  meter.gauge(
    'kiwano_shard_spaces',
    'Spaces in which this shard hosts avatars: whole here, or shared with other shards',
    () => {
      const { hosted, shared } = summary().spaces;
      return { whole: hosted - shared, shared };
    },
    'kind',
  );
  meter.gauge('kiwano_shard_largest_space', 'The most avatars that this shard hosts in one space', () =>
    [...table.spaces.all()].reduce((most, { hostedCount }) => Math.max(most, hostedCount), 0),
  );
  const count = ({ names, after, limit }: CountRequest): CountReply => {
    const asked = names.length > 0 ? names.flatMap((name) => table.spaces.get(name) ?? []) : [...table.spaces.all()];
    // One whose avatars have just been handed over still counts, as their new host may have answered before they came.
    const known = asked.filter(({ name, slots }) => slots.length > 0 && name > after);
    known.sort((a, b) => (a.name < b.name ? -1 : 1));
    return {
      spaces: known.slice(0, limit).map(({ name, hostedCount }) => ({ name, hosted: hostedCount })),
      others: names.flatMap((name) => directory.betterInformed(name) ?? directory.holdersOf(name)).map(({ id }) => id),
      peers: peers.size,
    };
  };
  return { calls: [handling(COUNT_SPACES, count)] };
}
