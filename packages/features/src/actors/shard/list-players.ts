import type { AvatarTable } from '@kiwano/shard-core';
import type { PlayersReply, PlayersRequest } from '../messages.pb.ts';

export function listPlayers(table: AvatarTable, request: PlayersRequest): PlayersReply {
  const { reach, skipPrefix, limit } = request;
  const space = table.spaces.get(request.space);
  const players = Array.from(space ? table.hostedSlotsIn(space) : [], (slot) => table.bySlot[slot]).filter(
    ({ id, x, y }) => Math.abs(x) <= reach && Math.abs(y) <= reach && !id.startsWith(skipPrefix),
  );
  return { players: players.slice(0, limit) };
}
