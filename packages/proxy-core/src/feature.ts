import type { Pass } from '@kiwano/auth/claims';
import type { ClientMessage, Refusal, WorldSettings } from '@kiwano/protocol';
import type { PackedReader } from '@kiwano/rpc/messages';
import type { Arrival, Join, Rejection } from './admission/join.ts';
import type { ClientLink, Conversation } from './connection/conversation.ts';
import type { Player } from './player/player.ts';
import type { Requester } from './player/requester.ts';
import type { Session } from './session/session.ts';
import type { LeaveReason } from './session/session-table.ts';

export type Send = Extract<ClientMessage, { type: 'send' }>;

/** Sends a message's data on its way. It returns false if too many of the sender's requests wait already. */
export type MailRoute = (data: Uint8Array) => boolean;

/** It returns a refusal at once, or answers the requester by itself. */
export type RequestHandler<Message> = (message: Message, requester: Requester) => Refusal | undefined;

/** A feature's part on a proxy. While nobody uses the feature, each of these must return at once. */
export interface ProxyFeature {
  /** What the feature adds to the `world` of a `welcome`. */
  readonly world?: Partial<WorldSettings>;
  /** The client messages that it takes, by type. */
  readonly requests?: { [Type in ClientMessage['type']]?: RequestHandler<ClientMessage & { type: Type }> };

  /** Takes over a connection that has no avatar, if this message asks for that. */
  greet?(message: ClientMessage, link: ClientLink): Conversation | undefined;
  /** Before the id is claimed. */
  vetJoin?(join: Join & { id: string }, pass: Pass | undefined): Promise<Rejection | undefined> | undefined;
  /** Before the avatar is inserted, so anything that this sets on its session holds from the start. */
  joined?(player: Player, arrival: Arrival): void;
  /** The requester's connection is over, or a player has left it. */
  disconnected?(requester: Requester): void;
  left?(player: Player, reason: LeaveReason): void;
  /** A newer connection on another proxy has an id that this proxy had claimed. */
  claimLost?(id: string): void;
  /** The client has missed records, and can read again. */
  caughtUp?(player: Player): void;

  /** Gives a `send` other receivers than the sender's view, or refuses it. */
  route?(player: Player, message: Send): MailRoute | Refusal | undefined;
  /** Those of this proxy who get the messages to a topic. */
  followersOf?(topic: string): Iterable<Session>;
  /** Takes a frame of the kind `sink`, which is valid only during the call. */
  sinkFrame?(shard: string, frame: PackedReader, unixMs: number): void;

  shardUp?(id: string): void;
  shardDown?(id: string): void;
  /** What the same feature on a shard has sent with `toProxy`. */
  fromShard?(id: string, payload: Uint8Array): void;
  /** A few times in each tick, after the avatars' inputs have been sent. */
  flush?(nowMs: number, unixMs: number): void;
  stop?(): Promise<void> | void;
}
