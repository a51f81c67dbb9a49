import type { Fields } from '@kiwano/protocol';

// The protocol's own are interfaces, which a game's declarations could neither name nor spell out.
type Point = { x: number; y: number };
type LatLng = { lat: number; lng: number };

/** The types of a game's own JSON. They are the game's word: nothing checks them while it runs. */
export interface GameTypes {
  /** `Point` on the plane, which is the default, or `LatLng` on the sphere. */
  position?: Point | LatLng;
  trusted?: unknown;
  private?: unknown;
  state?: unknown;
  claims?: object;
}

export type Stated<Game, Name extends keyof GameTypes, Otherwise = unknown> =
  Game extends Record<Name, infer Type> ? Type : Otherwise;

export type PositionOf<Game> = Game extends { position: infer At extends Point | LatLng } ? At : Point;
export type PoseOf<Game> = PositionOf<Game> & { z?: number; heading?: number };
export type PlaceOf<Game> = PositionOf<Game> & { radius: number };

/** What only the server can set of an avatar. What is left out stays as it is. */
export interface AvatarFields<Game = GameTypes> extends Omit<Fields, 'trusted' | 'private'> {
  /** JSON that viewers get beside `state`. */
  trusted?: Stated<Game, 'trusted'>;
  /** JSON for the rules and the avatar's own client alone. */
  private?: Stated<Game, 'private'>;
}
