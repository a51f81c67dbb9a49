import type { Call, LinkKind } from '@kiwano/rpc/messages';
import {
  ActorsReply,
  ActorsRequest,
  PlayersReply,
  PlayersRequest,
  TreesReply,
  TreesRequest,
  WorkerMessage,
} from './messages.pb.ts';

export const WORKER_LINK: LinkKind<WorkerMessage, WorkerMessage> = {
  name: 'WorkerLink',
  fromDialer: WorkerMessage,
  toDialer: WorkerMessage,
};

/** From a worker to a shard. */
export const LIST_PLAYERS: Call<PlayersRequest, PlayersReply> = {
  name: 'ListPlayers',
  request: PlayersRequest,
  reply: PlayersReply,
  timeoutMs: 1000,
};

// From a proxy or an allocator to a worker.
export const LIST_LEAVES: Call<TreesRequest, TreesReply> = {
  name: 'Trees',
  request: TreesRequest,
  reply: TreesReply,
  timeoutMs: 2000,
};
export const LIST_ACTORS: Call<ActorsRequest, ActorsReply> = {
  name: 'Actors',
  request: ActorsRequest,
  reply: ActorsReply,
  timeoutMs: 2000,
};
