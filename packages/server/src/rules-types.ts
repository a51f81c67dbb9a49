import type { LeaveReason, ServerApi } from './api-types.ts';
import type { AvatarFields, GameTypes, PlaceOf, PoseOf, PositionOf, Stated } from './game.ts';

export type Neighbor<Game = GameTypes> = PoseOf<Game> & {
  id: string;
  state: Stated<Game, 'state'> | null;
  trusted?: Stated<Game, 'trusted'>;
};

// What `kiwano/server` does not export is an alias and no interface, so that a game's declarations can spell it out.
type AvatarMembers<Game> = Readonly<Required<Omit<AvatarFields<Game>, 'trusted' | 'private'>>> & {
  readonly id: string;
  readonly space: string;
  /** What its client says of it. */
  readonly state: Stated<Game, 'state'>;
  /** Its token's claims. */
  readonly claims: Stated<Game, 'claims', Record<string, unknown>>;
  readonly trusted: Stated<Game, 'trusted'>;
  readonly private: Stated<Game, 'private'>;
  /** The change shows at once on this object, and the promise resolves once it is stored. A bad field throws at once. */
  update(fields: AvatarFields<Game>): Promise<void>;
  /** Moves it within its space. */
  move(pose: PoseOf<Game>): void;
  /** Puts it anywhere, in any space, and tells its client. */
  teleport(to: PoseOf<Game> & { space?: string }): Promise<void>;
  /** Sends an announcement to its own client. */
  send(data: unknown): void;
  /** Adds a `custom` event to the world's events. */
  emit(name: string, data?: unknown): void;
  kick(reason?: string): void;
  /** Its view, at the positions of up to a second ago. */
  neighbors(options?: { agoMs?: number }): Promise<Neighbor<Game>[]>;
};

/** An avatar as the rules see it. */
export type Avatar<Game = GameTypes> = Readonly<PoseOf<Game>> & AvatarMembers<Game>;

export interface World<Game = GameTypes> extends ServerApi<Game> {
  /**
   * Runs `asks[name]` for the avatar `id`, wherever it is, at most once. It rejects with a `Refusal` if that hook
   * refuses, and otherwise with an error whose `code` is `not_found`, `unavailable` or `internal`.
   */
  ask<Result = unknown>(id: string, name: string, data?: unknown): Promise<Result>;
}

export type SendValue<Game = GameTypes> = {
  data: unknown;
  to?: string;
  group?: string;
  place?: PlaceOf<Game>;
  space?: string;
};

export type ObjectValue<Game = GameTypes> = { id: string; version: number; space: string } & (
  | ({ type: 'put'; state?: unknown } & PositionOf<Game>)
  | { type: 'delete' }
);

// biome-ignore lint/suspicious/noConfusingVoidType: a hook that returns nothing allows the request
type Verdict = boolean | undefined | void;

/** Declared as a method, so that a hook may give `data` a narrower type. */
type Handler<Game> = { handle(avatar: Avatar<Game>, data: unknown, world: World<Game>): unknown }['handle'];

/** A game's own code. Any hook refuses by throwing a `Refusal`, and those that may return `false` also by that. */
export interface Rules<Game = GameTypes> {
  /** A fresh join, before anybody sees the avatar. */
  join?(avatar: Avatar<Game>, world: World<Game>): Verdict | Promise<Verdict>;
  /** The client asks for another space that its token allows. */
  travel?(avatar: Avatar<Game>, to: PoseOf<Game> & { space: string }, world: World<Game>): Verdict | Promise<Verdict>;
  move?(avatar: Avatar<Game>, to: PoseOf<Game>, world: World<Game>): Verdict;
  state?(avatar: Avatar<Game>, state: Stated<Game, 'state'>, world: World<Game>): Verdict;
  send?(avatar: Avatar<Game>, message: SendValue<Game>, world: World<Game>): Verdict;
  object?(avatar: Avatar<Game>, write: ObjectValue<Game>, world: World<Game>): Verdict;
  /** The client's input. It must not be async. */
  input?(avatar: Avatar<Game>, data: unknown, world: World<Game>): void;
  /** What clients may call. The client gets the result. */
  calls?: Record<string, Handler<Game>>;
  /** What other hooks may `world.ask` of an avatar. */
  asks?: Record<string, Handler<Game>>;
  /** The visit has ended. It does not run if the avatar's proxy died. */
  leave?(avatar: Avatar<Game>, reason: LeaveReason, world: World<Game>): unknown;
}
