import { joinHostPort } from './process/address.ts';

/** A wrong flag or value. The message is one line that names it. */
export class UsageError extends Error {
  override name = 'UsageError';
  readonly exitCode = 2;
}

/** Something outside the process keeps it from starting. The message is one line that says what to do. */
export class StartupError extends Error {
  override name = 'StartupError';
  readonly exitCode = 1;
}

export function portTakenError(host: string, port: number, flag: string = '--port'): StartupError {
  return new StartupError(`${joinHostPort(host, port)} is taken: stop what uses it, or choose another ${flag}`);
}

/** Explains a failed `listen`. It reads the message, because gRPC reports no `code`. */
export function bindError(cause: unknown, host: string, port: number, flag: string = '--port'): StartupError {
  const reason = cause instanceof Error ? cause.message : String(cause);
  if (reason.includes('EADDRINUSE')) return portTakenError(host, port, flag);
  if (reason.includes('EACCES')) return new StartupError(`port ${port} needs privileges: choose a ${flag} above 1023`);
  const address = joinHostPort(host, port);
  return new StartupError(`cannot listen on ${address} (${reason}): set --host to an address of this machine`);
}
