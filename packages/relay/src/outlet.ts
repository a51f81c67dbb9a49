import type { Screen } from '@kiwano/objects';

/** An avatar's place on a `Carrier`. It gets no updates of its own. */
export interface Carriage {
  readonly carrier: number;
  readonly screen: Screen;
  /** It gets each record at once, and may keep it. One record for many avatars is one object. */
  takeRecord(record: Uint8Array): void;
  /** Answers `askView`. */
  takeView(ids: string[]): void;
  /** Its view is part of a shard's union. An `askView` from before may have been lost. */
  included(): void;
  /** It is between shards, so its view is about to be missing from their unions. */
  excluded(): void;
}

/** A client's socket, as the relay sees it. */
export interface Outlet {
  /** Sends records of the binary protocol in one write. `records` is valid only during the call. */
  write(records: Uint8Array): void;
  /** Present if the avatar shares its socket with others. */
  readonly carriage?: Carriage;
  /** Written, but not yet taken by the network. */
  readonly queuedBytes: number;
  /** The time of the last update, kept by the relay. It belongs to the socket, which can carry one avatar after another. */
  unixMs: number;
  /** The relay is done with the outlet. */
  close(code: number, reason: string): void;
}
