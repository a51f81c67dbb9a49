import {
  type ClientMessage,
  CloseCode,
  type Position,
  type Refusal,
  type Relocate,
  type ServerMessage,
} from '@kiwano/protocol';
import type { Codec } from './codec.ts';
import { Connection, type Ending } from './connection.ts';
import { KiwanoError } from './error.ts';
import { ThrottledError } from './throttled-error.ts';

export type Welcome = Extract<ServerMessage<Position>, { type: 'welcome' }>;

/** The first message on a socket. */
export type Greeting = ClientMessage<Position> & { token?: string; resume?: string };

export interface Joined {
  connection: Connection;
  welcome: Welcome;
}

/** Makes a join a standby, whose welcome comes only after the switch. It gets the new proxy's `ready`. */
export type OnReady = (ready: Relocate, standby: Connection) => void;

/** A server's close that says "do not come back", or an answer that the SDK cannot read. */
export function isFinal({ code, error }: Ending): boolean {
  return code >= 4500 || error?.code === 'bad_reply';
}

/** A connection that ended before its welcome. */
export class JoinError extends KiwanoError {
  readonly ending: Ending;

  constructor(ending: Ending) {
    const { code, message, cause } = ending.error ?? closedError(ending);
    super(code, message, { cause });
    this.ending = ending;
  }
}

/** One attempt at one proxy. What follows the welcome is held until the caller has had time to listen. */
export function join(
  url: string,
  codec: Codec,
  request: Greeting,
  signal: AbortSignal,
  ready?: OnReady,
): Promise<Joined> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) throw signal.reason;
    const abort = (): void => refuse(signal.reason);
    const connection = new Connection(
      url,
      codec,
      { ...request, standby: ready && true, times: true, differences: true } as Greeting,
      {
        message(message: ServerMessage<Position>): void {
          if (message.type === 'error') refuse(joinRefusal(message));
          if (message.type === 'relocate') ready?.(message, connection);
          if (message.type !== 'welcome') return;
          signal.removeEventListener('abort', abort);
          connection.hold();
          resolve({ connection, welcome: message });
        },
        end: (ending: Ending) => refuse(new JoinError(ending)),
      },
    );
    signal.addEventListener('abort', abort);

    function refuse(error: unknown): void {
      signal.removeEventListener('abort', abort);
      reject(error);
      // The server may have taken the resume by now, and a normal closure would remove the avatar.
      if (request.resume || request.type === 'gateway') connection.abandon('');
      else connection.close();
    }
  });
}

function joinRefusal(refusal: Refusal): KiwanoError {
  const { code, message, retryAfterMs, throttled } = refusal;
  return throttled ? new ThrottledError(code, message, { retryAfterMs }) : serverError(refusal);
}

export function serverError({ code, message, retryAfterMs, version, x, y, lat, lng }: Refusal): KiwanoError {
  const position = (
    x === undefined ? (lat === undefined ? undefined : { lat, lng }) : { x, y }
  ) as KiwanoError['position'];
  return new KiwanoError(code, message, { retryAfterMs, position, version });
}

function closedError({ code, reason }: Ending): KiwanoError {
  const detail = `close code ${code}${reason ? `: ${reason}` : ''}`;
  if (code === CloseCode.idTaken) return new KiwanoError('id_taken', `somebody is online under this id (${detail})`);
  if (code === CloseCode.unauthorized) return new KiwanoError('unauthorized', `the join is not allowed (${detail})`);
  if (code === CloseCode.banned) return new KiwanoError('banned', `this id is banned (${detail})`);
  if (code >= 4000 && code < 4500) return new KiwanoError('overloaded', `the proxy takes nobody now (${detail})`);
  return new KiwanoError('closed', `the connection ended before the welcome (${detail})`);
}
