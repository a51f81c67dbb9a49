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

const thrownAtRules = new WeakSet<object>();

export const wasThrownAtRules = (error: unknown): boolean => thrownAtRules.has(error as object);

/**
 * Marks what the methods of a class throw. When a method is itself a callback, as in `setTimeout(avatar.kick)`, its
 * error has no frame of the rules, and would pass for Kiwano's own.
 */
export function markThrows({ prototype }: { prototype: object }): void {
  for (const [name, { value: method }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (typeof method !== 'function' || name === 'constructor') continue;
    function marking(this: unknown, ...values: unknown[]): unknown {
      try {
        return method.apply(this, values);
      } catch (error) {
        if (error instanceof Error) thrownAtRules.add(error);
        throw error;
      }
    }
    Object.defineProperty(prototype, name, { value: marking });
  }
}
