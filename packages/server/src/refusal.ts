import { isInstance } from './is-instance.ts';

const MARK = Symbol.for('kiwano.Refusal');

/** Thrown by a hook to refuse a request. The client gets the error `refused`, with this message. */
export class Refusal extends Error {
  override readonly name: string = 'Refusal';

  constructor(message = 'the rules refuse this', options?: { cause?: unknown }) {
    super(message, options);
    Object.defineProperty(this, MARK, { value: true });
  }

  /** A proxy and the rules that it runs each have a copy of this class. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: it may be a subclass
    return isInstance(this, Refusal, MARK, value);
  }
}
