import type { AvatarTable } from '@kiwano/shard-core';
import type { PlayersReply, PlayersRequest } from '../messages.pb.ts';

export function listPlayers(table: AvatarTable, { reach, skipPrefix, limit }: PlayersRequest): PlayersReply {
  const players = Array.from(table.hostedSlots(), (slot) => table.bySlot[slot]).filter(
    ({ id, x, y }) => Math.abs(x) <= reach && Math.abs(y) <= reach && !id.startsWith(skipPrefix),
  );
  return { players: players.slice(0, limit) };
}
