import { type ClientMessage, encodeJson, type Fields } from '@kiwano/protocol';

const NO_STATE = new Uint8Array(0);

export type Join = Extract<ClientMessage, { type: 'join' }> & {
  /** Only a gateway can give these four. */
  resumeOnly?: boolean;
  groups?: string[];
  fields?: Fields;
  rules?: boolean;
  /** It showed a resume that no longer holds. */
  lapsed?: boolean;
};

export const packState = (state: unknown): Uint8Array =>
  state === undefined || state === null ? NO_STATE : encodeJson(state);
