import { Sessions } from '@kiwano/proxy-core';
import { CORE_SETTINGS } from '@kiwano/runtime/pure';
import { ProxyCounts } from '../../packages/proxy-core/src/counts.ts';

export const asBatch = (value) => ({ body: { $case: 'batch', value } });
export const asPacket = (value) => ({ body: { $case: 'packet', value } });

export const NO_UPLINK = { dial() {}, close() {}, send() {}, findShards() {} };
/** What a proxy that keeps its link says to a shard. */
export const asNote = (unreachable = []) => ({
  body: { $case: 'note', value: { home: false, lasting: true, unreachable } },
});

/** A proxy's sessions with no features, for tests that drive them by hand. */
export function bareSessions(id, settings, { toShard, ...events }) {
  const ignored = { released() {}, caughtUp() {}, followersOf: () => [], delivered() {}, sinkFrame() {} };
  return new Sessions(id, { ...CORE_SETTINGS.defaults('proxy'), ...settings }, new ProxyCounts(), {
    ...{ ...ignored, shardUp() {}, shardDown() {}, needsShard: () => false },
    uplink: { ...NO_UPLINK, send: (shard, { body }) => body.$case === 'batch' && toShard(shard, body.value) },
    ...events,
  });
}

/** A feature that only hands out the shard's table, as `tables[id]`. */
export const tableSpy = (tables) => ({
  name: 'spy',
  create({ id, table }) {
    tables[id] = table;
    return {};
  },
});
