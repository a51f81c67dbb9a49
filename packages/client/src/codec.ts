import {
  BINARY_PROTOCOL,
  type ClientMessage,
  DecodeError,
  encodeCheckedMessage,
  encodeText,
  type GatewayMessage,
  isJsonObject,
  JSON_PROTOCOL,
  type Position,
  ServerDecoder,
  type ServerMessage,
} from '@kiwano/protocol';

export type Frame = string | Uint8Array;

export interface Codec {
  readonly protocol: string;
  encode(message: ClientMessage<Position> | GatewayMessage<Position>): Frame;
  /** Throws on a malformed frame. */
  decode(frame: Frame): ServerMessage<Position>[];
}

/** Each connection needs a codec of its own, because the binary one remembers the view. */
export const CODECS = {
  binary(): Codec {
    const decoder = new ServerDecoder<Position>();
    return {
      protocol: BINARY_PROTOCOL,
      encode: encodeCheckedMessage,
      decode(frame: Frame): ServerMessage<Position>[] {
        if (typeof frame === 'string') throw new DecodeError('a frame is not binary');
        return decoder.decode(frame);
      },
    };
  },

  json(): Codec {
    return {
      protocol: JSON_PROTOCOL,
      encode: JSON.stringify,
      decode(frame: Frame): ServerMessage<Position>[] {
        if (typeof frame !== 'string') throw new DecodeError('a frame is not text');
        const message: unknown = JSON.parse(frame);
        if (!isJsonObject(message)) throw new DecodeError('a message is not an object');
        return [message as ServerMessage<Position>];
      },
    };
  },
};

export function frameBytes(frame: Frame): number {
  if (typeof frame !== 'string') return frame.length;
  // Most text is ASCII, which needs no copy to be measured.
  return /[^ -~]/.test(frame) ? encodeText(frame).length : frame.length;
}
