import {
  BINARY_PROTOCOL,
  encodeClientMessage,
  fromSteps,
  ServerDecoder,
  ServerRecord,
  toSteps,
} from '@kiwano/protocol';
import { PrivateRedis } from '@kiwano/registry/testing';
import { REPORTS_MEMORY } from '../../support/memory.ts';
import { RoleFleet, type Variables } from '../../support/role-fleet.ts';
import { TICK_MS } from '../measure.ts';
import type { Side, Sight } from './side.ts';
import { TapeSocket } from './tape-socket.ts';

const inSteps = ({ id, x, y }) => ({ id, x: toSteps(x), y: toSteps(y) });

/** What a client of the binary protocol sends. */
export const SENDS: Pick<Side, 'move' | 'setState'> = {
  move(socket, x, y, thousandths) {
    const heading = thousandths === undefined ? undefined : thousandths / 1000;
    socket.send(encodeClientMessage({ type: 'move', x: fromSteps(x), y: fromSteps(y), heading }));
  },
  setState: (socket, state) => socket.send(encodeClientMessage({ type: 'state', state })),
};

function* replay(socket: TapeSocket): Iterable<Sight> {
  const decoder = new ServerDecoder();
  const view = new Map();
  for (const { atMs, message } of socket.messages()) {
    for (const update of decoder.decode(message)) {
      if (update.type !== 'update') continue;
      const [entered, moved] = [update.enter?.map(inSteps) ?? [], update.move?.map(inSteps) ?? []];
      const tick = Math.floor((update.time + TICK_MS / 20) / TICK_MS);
      if (update.reset) view.clear();
      for (const id of update.leave ?? []) view.delete(id);
      for (const seen of entered) view.set(seen.id, seen);
      for (const seen of moved) view.set(seen.id, seen);
      yield { atMs, tick, entered, moved, view };
    }
  }
}

/** Redis and one process of each role, but two shards, which split a crowd of this size between them. */
export async function startKiwano(
  avatars: number,
  proxies = 1,
  more: Variables = {},
): Promise<Side & { fleet: RoleFleet }> {
  const variables = { KIWANO_SPLIT_AT: String(Math.ceil(0.75 * avatars)), ...REPORTS_MEMORY, ...more };
  const fleet = await new RoleFleet(await PrivateRedis.create(), variables).startRoles({ shard: 2, proxy: proxies });
  const pidsOf = (role) => [role, fleet.running(role).map(({ child }) => child.pid)];
  let joined = 0;
  return {
    fleet,
    pids: {
      ...Object.fromEntries(['shard', 'proxy', 'dispatcher', 'allocator'].map(pidsOf)),
      redis: [fleet.redis.pid],
    },
    async join({ id, x, y }) {
      const { address } = fleet.running('proxy')[joined++ % proxies];
      const socket = await TapeSocket.open(`ws://${address}/`, BINARY_PROTOCOL);
      socket.send(encodeClientMessage({ type: 'join', id, x: fromSteps(x), y: fromSteps(y), differences: true }));
      const answer = await socket.first();
      if (answer[0] !== ServerRecord.welcome) throw new Error(`${id} was refused: ${Buffer.from(answer.subarray(2))}`);
      return socket;
    },
    ...SENDS,
    replay,
    stop: () => fleet.stop(),
  };
}
