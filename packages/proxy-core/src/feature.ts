import type { Pass } from '@kiwano/auth/claims';
import type { ClientMessage, Fields, GatewayMessage, Pose, Refusal, WorldSettings } from '@kiwano/protocol';
import type { Mail, PackedReader, SpaceRecord } from '@kiwano/rpc/messages';
import type { Arrival, Entry } from './admission/entry.ts';
import type { Join } from './admission/join.ts';
import type { Rejection } from './admission/rejection.ts';
import type { ClientLink, Conversation } from './connection/conversation.ts';
import type { RateLimiter } from './connection/rate-limiter.ts';
import type { Player } from './player/player.ts';
import type { Requester } from './player/requester.ts';
import type { Relocation } from './relocation/relocation.ts';
import type { Session } from './session/session.ts';
import type { LeaveReason } from './session/session-table.ts';

export type Send = Extract<ClientMessage, { type: 'send' }>;

/** What a player or a gateway may ask of a feature. */
type Request = ClientMessage | Extract<GatewayMessage, { type: 'announce' }>;

export type Travel = Extract<ClientMessage, { type: 'travel' }>;

/** A wish for a place in a space. Without a `limiter` it is the server's, and no limit holds. */
export interface SpaceRequest {
  space: string;
  id: string;
  limiter: RateLimiter | undefined;
}

/** Sends a message's data on its way. It returns false if too many of the sender's requests wait already. */
export type MailRoute = (data: Uint8Array) => boolean;

/** It returns a refusal at once, or answers the requester by itself. */
export type RequestHandler<Message> = (message: Message, requester: Requester) => Refusal | undefined;

/** A feature's part on a proxy. While nobody uses the feature, each of these must return at once. */
export interface ProxyFeature {
  /** What the feature adds to the `world` of a `welcome`. */
  readonly world?: Partial<WorldSettings>;
  /** The client messages that it takes, by type. */
  readonly requests?: { [Type in Request['type']]?: RequestHandler<Request & { type: Type }> };

  /** Takes over a connection that has no avatar, if this message asks for that. */
  greet?(message: ClientMessage, link: ClientLink): Conversation | undefined;
  /** Before the id is claimed, for a resume too. */
  vetJoin?(join: Join & { id: string }, pass: Pass | undefined): Promise<Rejection | undefined> | undefined;
  /** After that, unless it is a resume. */
  prepare?(entry: Entry): Promise<Rejection | undefined> | undefined;
  /** Last before the id is claimed, for fields that `prepare` has set. Also before a change of a player's. */
  vetFields?(who: { id: string }, change: Fields): Promise<Refusal | undefined> | undefined;
  /**
   * Once the id is claimed, for what must be stored before the welcome. `joined` follows unless a newer login does.
   * `replaces` says whether another connection held the id.
   */
  claimed?(entry: Entry, connection: number, replaces: boolean): Promise<void> | undefined;
  /** Before the avatar is inserted, so anything that this sets on its session holds from the start. */
  joined?(player: Player, arrival: Arrival): void;
  /** Before a client's request takes effect. Moves go to the player's `moveVetter` instead. */
  vet?(player: Player, message: ClientMessage): Refusal | undefined;
  /** One feature keeps the spaces. Undefined is `default` as the flags have it. */
  openSpace?(request: SpaceRequest): Promise<SpaceRecord | Refusal | undefined>;
  /** Before a client travels to another space that its token allows. */
  vetTravel?(player: Player, space: string, pose: Pose): Promise<Refusal | undefined> | undefined;
  traveled?(player: Player, from: string): void;
  /** The game's rules have an event of their own for a player, or for a join that is not yet in. They check its size. */
  emitted?(source: Player | Entry, name: string, data: unknown): void;
  fieldsChanged?(player: Player, change: Fields, before: Fields): void;
  /** Who may get a message, of those whom it is addressed to. Undefined is all of them. */
  audienceOf?(mail: Mail): ((session: Session) => boolean) | undefined;
  /** The requester's connection is over, or a player has left it. */
  disconnected?(requester: Requester): void;
  left?(player: Player, reason: LeaveReason): void;
  /** A newer connection on another proxy has an id that this proxy had claimed. */
  claimLost?(id: string): void;
  /** Whether something is running for the player that must end before its client moves to another proxy. */
  isBusyWith?(player: Player): boolean;
  /** Adds what the new proxy needs at once. `joined` gets it there. */
  relocating?(player: Player, relocation: Partial<Relocation>): void;
  /** A client is about to come from another proxy, and its messages must come here too. Returns what ends that. */
  expect?(id: string, groups: readonly string[]): (() => void) | undefined;
  /** The client has missed records, and can read again. */
  caughtUp?(player: Player): void;

  /** Gives a `send` other receivers than the sender's view, or refuses it. */
  route?(player: Player, message: Send): MailRoute | Refusal | undefined;
  /** Those of this proxy who get the messages to a topic. */
  followersOf?(topic: string): Iterable<Session>;
  /** Takes a frame of the kind `sink`, which is valid only during the call. */
  sinkFrame?(shard: string, frame: PackedReader, unixMs: number): void;

  /** A link has been opened, by anybody. It takes messages at once, though the shard may not have answered yet. */
  shardUp?(id: string): void;
  /** It has broken, its dial has failed, or it was closed as nobody needed it. */
  shardDown?(id: string): void;
  /** Whether a link that is otherwise unused must stay, as for a subscription. Asked every few seconds. */
  needsShard?(id: string): boolean;
  /** What the same feature on a shard has sent with `toProxy`. */
  fromShard?(id: string, payload: Uint8Array): void;
  /** A few times in each tick, after the avatars' inputs have been sent. */
  flush?(nowMs: number, unixMs: number): void;
  /** With `keepClaims`, the avatars may be resumed on other proxies. Without, their visits are over. */
  stop?(options: { keepClaims: boolean }): Promise<void> | void;
}
