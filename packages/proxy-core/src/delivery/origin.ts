import type { Mail } from '@kiwano/rpc/messages';

/** Names a message alike on every proxy. The numbers of one source grow, and start again with a higher connection. */
export interface Origin {
  source: string;
  connection?: number;
  number: number;
}

/** Of each source, the last message that a client has been through. */
export type Progress = Origin[];

/** The prefix keeps an avatar's id apart from other sources. */
export const originOf = ({ from, connection, number }: Mail): Origin => ({ source: `@${from}`, connection, number });

export const isLater = ({ connection = 0, number }: Origin, than: Origin | undefined): boolean =>
  !than || (connection - (than.connection ?? 0) || number - than.number) > 0;

/** Stands between a session and its messages while its client leaves for another proxy. */
export interface MessageGate {
  /** Calls `give` now, later or never. */
  pass(origin: Origin, give: () => void): void;
}

/** A message for a client that is coming from another proxy, and may have had it there. */
export interface KeptMessage<Receiver> {
  origin: Origin;
  /** When it reached this proxy, if it may have waited here since. */
  arrivedMs?: number;
  /** It must follow the client's view, as an avatar's message must follow the sender's moves. */
  followsView?: boolean;
  group?: string;
  give(receiver: Receiver): void;
}
