import type { ErrorCode } from '@kiwano/protocol';

/** Why something that a rule asked for did not happen. `code` is as in the protocol. */
export class RequestError extends Error {
  override name = 'RequestError';
  readonly code: ErrorCode;

  constructor({ code, message }: { code: ErrorCode; message: string }) {
    super(message);
    this.code = code;
  }
}

/** Throws a check's problem at the rule that gave the value. */
export function demand(method: string, problem: string | undefined): void {
  if (problem) throw new TypeError(`${method}: ${problem}`);
}

/** For a promise that rules need not await. Those that do still get its rejection. */
export function optional<Value>(promise: Promise<Value>): Promise<Value> {
  promise.catch(() => {});
  return promise;
}
