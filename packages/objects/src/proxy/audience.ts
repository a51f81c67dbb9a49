import { objectsRecord } from '@kiwano/protocol';
import type { Copy } from './copy.ts';

/** After a reset, tiles that cannot be loaded hold back the others no longer than this. */
const LOAD_PATIENCE_MS = 1000;

/** A client's socket, as its objects see it. */
export interface Screen {
  /** How many updates with `reset` it has been sent. Nothing is shown before the first. */
  readonly resets: number;
  /** While it is, changes merge and wait. */
  readonly behind: boolean;
  /** Whether it is a gateway's, which sees what any of its avatars sees. */
  readonly shared: boolean;
  readonly closed: boolean;
  show(record: Uint8Array): void;
}

interface Member {
  readonly seen: ReadonlySet<Copy>;
  readonly loaded: boolean;
}

/** Those who look through one screen, and what it has not been told yet. */
export class Audience {
  readonly screen: Screen;
  readonly members = new Set<Member>();
  /** By id: the object if it is in view now, and whether the client has it. */
  readonly #untold = new Map<string, { copy: Copy | undefined; had: boolean }>();
  /** For a shared screen: how many see each object. */
  readonly #counts: Map<Copy, number> | undefined;
  #lastChange: object | undefined;
  #resets = 0;
  /** Present while the client waits for the whole. */
  #resetAtMs: number | undefined;

  constructor(screen: Screen) {
    this.screen = screen;
    this.#counts = screen.shared ? new Map() : undefined;
  }

  enter(copy: Copy): void {
    const count = this.#counts?.get(copy) ?? 0;
    this.#counts?.set(copy, count + 1);
    if (count === 0) this.#note(copy, true, false);
  }

  leave(copy: Copy): void {
    const count = this.#counts?.get(copy) ?? 1;
    if (count > 1) this.#counts?.set(copy, count - 1);
    else {
      this.#counts?.delete(copy);
      this.#note(copy, false, true);
    }
  }

  change(copy: Copy): void {
    // Each of a gateway's avatars reports the same change.
    if (copy.object !== this.#lastChange) this.#note(copy, true, true);
    this.#lastChange = copy.object;
  }

  flush(nowMs: number, unixMs: number): void {
    const { resets } = this.screen;
    if (resets !== this.#resets) [this.#resets, this.#resetAtMs] = [resets, nowMs];
    if (resets === 0 || (this.#resetAtMs === undefined && this.#untold.size === 0) || this.screen.behind) return;
    if (this.#resetAtMs === undefined) this.#tellChanges(unixMs);
    else if (nowMs - this.#resetAtMs >= LOAD_PATIENCE_MS || [...this.members].every(({ loaded }) => loaded))
      this.#tellWhole(unixMs);
  }

  #note(copy: Copy, visible: boolean, had: boolean): void {
    if (this.#resets === 0 || this.#resetAtMs !== undefined) return;
    const { id } = copy.object;
    const untold = this.#untold.get(id) ?? { copy, had };
    untold.copy = visible ? copy : undefined;
    if (visible || untold.had) this.#untold.set(id, untold);
    else this.#untold.delete(id);
  }

  #tellChanges(unixMs: number): void {
    const gone: string[] = [];
    const entries: Uint8Array[] = [];
    for (const [id, { copy }] of this.#untold) {
      if (copy) entries.push(copy.entry);
      else gone.push(id);
    }
    this.#untold.clear();
    this.screen.show(objectsRecord(unixMs, false, gone, entries));
  }

  #tellWhole(unixMs: number): void {
    const copies = this.#counts ? [...this.#counts.keys()] : [...this.members].flatMap(({ seen }) => [...seen]);
    const entries = copies.map(({ entry }) => entry);
    this.#untold.clear();
    this.#resetAtMs = undefined;
    this.screen.show(objectsRecord(unixMs, true, [], entries));
  }
}
