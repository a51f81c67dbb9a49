import { Field } from '@kiwano/protocol';
import { JUMP_MARK } from '@kiwano/rpc/messages';

/** What happened to an avatar. The first two are the protocol's own bits, so they go on the wire as they are. */
export const Change = {
  z: Field.z,
  heading: Field.heading,
  moved: 4,
  state: 8,
  /** It moved past all that it saw, which ends its lingering. */
  jumped: 16,
  gone: 32,
  /** Or anything else that only a whole record carries. */
  epoch: 64,
  trusted: 128,
  /** Viewers are told that the move is a jump. */
  jumpMark: JUMP_MARK,
  /** It has sent a message, or may have while it was unconfirmed, so its position must not wait for a slow hop's turn. */
  urgent: 512,
  /** Only in a record: it has had a `jumpMark` within `RECENT_JUMP_MS`. */
  recentJump: 1024,
} as const;

/** The changes that a record carries as its `marks`. */
export const MARKS: number = Change.jumpMark | Change.urgent;
