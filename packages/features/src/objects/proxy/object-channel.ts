import { DEFAULT_SPACE, objectsRecord } from '@kiwano/protocol';
import type { ViewChannel } from '@kiwano/proxy-core';
import type { Copy } from './copy.ts';

/** After a reset, tiles that cannot be loaded hold back the others no longer than this. */
const LOAD_PATIENCE_MS = 1000;

interface Member {
  readonly seen: ReadonlySet<Copy>;
  readonly loaded: boolean;
}

/** The viewers in one space who share one `ViewChannel`, and what their client has not been told yet. */
export class ObjectChannel {
  readonly channel: ViewChannel;
  readonly space: string;
  readonly members = new Set<Member>();
  /** By id: the object if it is in view now, and whether the client has it. */
  readonly #untold = new Map<string, { copy: Copy | undefined; had: boolean }>();
  /** For a shared channel: how many see each object. */
  readonly #counts: Map<Copy, number> | undefined;
  /** A gateway is told which space a record is of. Any other client is in only one. */
  readonly #label: string | undefined;
  #lastChange: object | undefined;
  #resets = 0;
  /** Present while the client waits for the whole. */
  #resetAtMs: number | undefined;

  constructor(channel: ViewChannel, space: string) {
    this.channel = channel;
    this.space = space;
    this.#label = channel.shared && space !== DEFAULT_SPACE ? space : undefined;
    this.#counts = channel.shared ? new Map() : undefined;
  }

  /** Whether it has nothing more to say. A gateway must hear that the objects are gone, and a traveler has its reset. */
  get ended(): boolean {
    if (this.channel.closed) return true;
    if (this.members.size > 0) return false;
    return (
      !this.channel.shared || (this.#label !== undefined && this.#untold.size === 0 && this.#resetAtMs === undefined)
    );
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
    const { resets } = this.channel;
    if (resets !== this.#resets) [this.#resets, this.#resetAtMs] = [resets, nowMs];
    if (resets === 0 || (this.#resetAtMs === undefined && this.#untold.size === 0) || this.channel.behind) return;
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
    this.channel.show(objectsRecord(unixMs, false, gone, entries, this.#label));
  }

  #tellWhole(unixMs: number): void {
    const copies = this.#counts ? [...this.#counts.keys()] : [...this.members].flatMap(({ seen }) => [...seen]);
    const entries = copies.map(({ entry }) => entry);
    this.#untold.clear();
    this.#resetAtMs = undefined;
    this.channel.show(objectsRecord(unixMs, true, [], entries, this.#label));
  }
}
