import { type ClientMessage, encodeJson, type Refusal } from '@kiwano/protocol';
import type { Player } from '../player/player.ts';

const RETRY_AFTER_MS = 1000;
const NO_STATE = new Uint8Array(0);

/** Only a gateway can give the last two. */
export type Join = Extract<ClientMessage, { type: 'join' }> & { resumeOnly?: boolean; groups?: string[] };

/** How a player has come in. `earlier` says what became of the connection that had its id, if one did. */
export interface Arrival {
  join: Join;
  earlier: 'resumed' | 'replaced' | undefined;
}

export interface Admitted {
  player: Player;
  resume: string;
  resumed: boolean;
  /** A resume that was too far away has not moved the avatar. */
  tooFast: Refusal | undefined;
}

/** After a refusal the client may try again. After a close it may not. */
export type Rejection = { refusal: Refusal } | { close: number; reason: string };

export const overloaded = (message: string): Rejection => ({
  refusal: { code: 'overloaded', message, retryAfterMs: RETRY_AFTER_MS },
});

export const packState = (state: unknown): Uint8Array =>
  state === undefined || state === null ? NO_STATE : encodeJson(state);
