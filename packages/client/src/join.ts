import { type ClientMessage, CloseCode, type ServerMessage } from '@kiwano/protocol';
import type { Codec } from './codec.ts';
import { Connection, type Ending } from './connection.ts';
import { KiwanoError } from './error.ts';

export type Welcome = Extract<ServerMessage, { type: 'welcome' }>;

export interface Joined {
  connection: Connection;
  welcome: Welcome;
}

/** One attempt at one proxy. What follows the welcome is held until the caller has had time to listen. */
export function join(url: string, codec: Codec, request: ClientMessage, signal: AbortSignal): Promise<Joined> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = (): void => refuse(signal.reason);
    const connection = new Connection(url, codec, request, {
      message(message: ServerMessage): void {
        if (message.type === 'error') refuse(serverError(message));
        if (message.type !== 'welcome') return;
        signal.removeEventListener('abort', abort);
        connection.hold();
        resolve({ connection, welcome: message });
      },
      end: (ending: Ending) => refuse(ending.error ?? closedError(ending)),
    });
    signal.addEventListener('abort', abort);

    function refuse(error: unknown): void {
      signal.removeEventListener('abort', abort);
      reject(error);
      connection.close();
    }
  });
}

export function serverError({ code, message, retryAfterMs }: Extract<ServerMessage, { type: 'error' }>): KiwanoError {
  return new KiwanoError(code, message, { retryAfterMs });
}

function closedError({ code, reason }: Ending): KiwanoError {
  const detail = `close code ${code}${reason ? `: ${reason}` : ''}`;
  if (code === CloseCode.idTaken) return new KiwanoError('id_taken', `somebody is online under this id (${detail})`);
  if (code === CloseCode.unauthorized) return new KiwanoError('unauthorized', `the join is not allowed (${detail})`);
  if (code >= 4000 && code < 4500) return new KiwanoError('overloaded', `the proxy takes nobody now (${detail})`);
  return new KiwanoError('closed', `the connection ended before the welcome (${detail})`);
}
