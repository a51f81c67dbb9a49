/** A client's socket, as the relay sees it. */
export interface Outlet {
  /** Sends records of the binary protocol in one write. `records` is valid only during the call. */
  write(records: Uint8Array): void;
  /** If present, it gets each update's payload after the time, as `source[start..end)`, in place of a `write`. */
  takeUpdate?(source: Uint8Array, start: number, end: number, unixMs: number): void;
  /** If present, it gets each record at once, and may keep it. One record for many avatars is one object. */
  takeRecord?(record: Uint8Array): void;
  /** Written, but not yet taken by the network. */
  readonly queuedBytes: number;
  /** The time of the last update, kept by the relay. It belongs to the socket, which can carry one avatar after another. */
  unixMs: number;
  /** The relay is done with the outlet. */
  close(code: number, reason: string): void;
}
