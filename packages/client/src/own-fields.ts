import type { Position, ServerMessage } from '@kiwano/protocol';
import type { OwnPosition } from './own-position.ts';
import type { AvatarEvents } from './types.ts';

type Change = AvatarEvents<unknown, unknown, Position>['self'];

/** What the server has set of an avatar, as far as its own client is told. */
export class OwnFields {
  trusted: unknown = null;
  private: unknown = null;

  /** Returns the `self` event. */
  apply(message: Extract<ServerMessage<Position>, { type: 'self' }>, position: OwnPosition): Change {
    const { type: _, avatar: __, ...change } = message;
    const { seq: ___, trusted = this.trusted, private: own = this.private, ...pose } = change;
    this.trusted = trusted;
    this.private = own;
    position.correct(pose);
    return change;
  }

  /** A fresh join starts without them. Returns the `self` event, if that is news. */
  clear(): Change | undefined {
    if (this.trusted === null && this.private === null) return undefined;
    this.trusted = this.private = null;
    return { trusted: null, private: null };
  }
}
