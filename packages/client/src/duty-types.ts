export interface DutyOptions {
  /** How the arbiter is chosen. `fittest` unless given. */
  policy?:
    | 'fittest'
    | 'random'
    | `${'nearest' | 'outermost' | 'central'}${'' | '-3d'}`
    | `mass-${'static' | 'dynamic'}`;
  /** It ends after this long, or after the world's limit. */
  ttlMs?: number;
}

/** An arbiter and the parties that it serves. It is one object from start to end. It is safe to ignore its promises. */
export interface Duty {
  readonly id: string;
  /** It changes when the arbiter leaves or declines. */
  readonly arbiter: string;
  /** The requester first. */
  readonly parties: readonly string[];

  /** Sends JSON to the other members, or to one of them, however far away. */
  send(data: unknown, options?: { to?: string }): Promise<void>;

  /** Ends it for all. Any member may. */
  release(): Promise<void>;

  /** For its arbiter: passes it on to another. */
  decline(): Promise<void>;
}

export interface DutyEvents {
  /** This avatar has a part in a new duty, or one has a new arbiter. */
  duty: { readonly duty: Duty };
  /** `reason` is `released` or `party_left`, each with `by`, or `expired`, `no_arbiter`, `replaced` or `lost`. */
  dutyEnd: { readonly duty: Duty; readonly reason: string; readonly by?: string };
  dutyMessage: { readonly duty: Duty; readonly from: string; readonly data: unknown };
}
