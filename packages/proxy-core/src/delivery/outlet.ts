/** Where records go that belong with a client's view, but are not part of its updates. */
export interface ViewChannel {
  /** How many updates with `reset` the client has been sent. Nothing is shown before the first. */
  readonly resets: number;
  /** While the client is, changes should merge and wait. */
  readonly behind: boolean;
  /** Whether it is a sink's, which sees what any of its avatars sees. */
  readonly shared: boolean;
  readonly closed: boolean;
  show(record: Uint8Array): void;
}

/** An avatar whose view goes to a sink, together with those of others. It gets no updates of its own. */
export interface SinkMember {
  /** The number by which shards know the sink. Never 0. */
  readonly sink: number;
  readonly channel: ViewChannel;
  /** It gets each record at once, and may keep it. One record for many avatars is one object. */
  takeRecord(record: Uint8Array): void;
  /** Likewise a message, which must not overtake an update that the sink is about to send. */
  takeMail(record: Uint8Array): void;
  /** Resolves once the messages that it has taken so far are written. */
  mailSent(): Promise<void>;
  /** Answers `askView`. */
  takeView(ids: string[]): void;
  /** A shard has begun to send its view to the sink. An `askView` from before may have been lost. */
  included(): void;
  /** It is between shards, so its view is about to be missing from the sink. */
  excluded(): void;
}

/** The writing end of a client's socket. */
export interface Outlet {
  /** Sends records of the binary protocol in one write. `records` is valid only during the call. */
  write(records: Uint8Array): void;
  /** Present if the avatar shares its socket with others. */
  readonly member?: SinkMember;
  /** Written, but not yet taken by the network. */
  readonly queuedBytes: number;
  /** The time of the last update. It belongs to the socket, which can carry one avatar after another. */
  unixMs: number;
  /** Whether the client has asked for the times of moves, in its latest greeting. */
  times?: boolean;
  /** Likewise for changes of `state` and `trusted` as differences. */
  differences?: boolean;
  close(code: number, reason: string): void;
}
