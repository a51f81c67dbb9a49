import type { Mail } from '@kiwano/rpc/messages';

/** Names a message alike on every proxy. The numbers of one source grow. */
export interface Origin {
  source: string;
  number: number;
}

/** For each source, the number of the last message that a client has been through. */
export type Progress = [source: string, number: number][];

export const originOf = ({ from, connection, number }: Mail): Origin => ({ source: `${connection} ${from}`, number });

/** Stands between a session and its messages while its client leaves for another proxy. */
export interface MessageGate {
  /** Calls `give` now, later or never. */
  pass(origin: Origin, give: () => void): void;
}

/** A message for a client that is coming from another proxy, and may have had it there. */
export interface KeptMessage<Receiver> {
  origin: Origin;
  /** It must follow the client's view, as an avatar's message must follow the sender's moves. */
  followsView?: boolean;
  group?: string;
  give(receiver: Receiver): void;
}
