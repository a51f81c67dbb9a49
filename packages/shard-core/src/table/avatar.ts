import type { Point, Points } from '@kiwano/geometry';
import type { AvatarRecord, Sighting } from '@kiwano/rpc/messages';
import type { ClientView } from '../views/client-view.ts';
import type { Epoch } from './epoch.ts';

const NO_STATE = new Uint8Array(0);

/** A view as its client has it, on a shard that has not yet ticked for that client. */
export interface InheritedView {
  sightings: Sighting[];
  ages: number[];
}

/** What only the host keeps of an avatar. */
export interface Hosting {
  lastInput: number;
  /** Inputs that overtook one still on its way, by number. */
  earlyInputs: Map<number, Uint8Array> | undefined;
  inherited: InheritedView | undefined;
  /** Kept from tick to tick only where positions go out at several rates. */
  clientView?: ClientView;
  /** The next frame resets the client's view. */
  reset: boolean;
  /** The refs of `neighbors` requests that wait for the next tick. */
  asks: string[] | undefined;
  /** The last message sent to each proxy. */
  mailMarks: Map<string, { number: number; atMs: number }> | undefined;
  arrivedMs: number;
  /** The peer that handed it over. */
  cameFrom: { readonly linked: boolean } | undefined;
  /** Transfers made to tidy a border since it last moved. */
  corrections: number;
}

/** The parts of an avatar that a tick does not read unless they change. The rest is in `AvatarTable`'s columns. */
export class Avatar implements Epoch {
  readonly id: string;
  slot: number;
  connection = 0;
  insertion = 0;
  transfer = 0;
  /** A shard's id. Empty once it has left the world. */
  host = '';
  proxy = '';
  session = 0;
  sink: number | undefined;
  unlinked: boolean | undefined;
  z = Number.NaN;
  heading = Number.NaN;
  jumps = 0;
  hosting: Hosting | undefined;
  /** Until then it stays known, even if its host does not confirm it. */
  keepUntilMs = 0;
  #state: Uint8Array = NO_STATE;
  #stateDigest: number | undefined;
  readonly #positions: Points;
  #lastPosition: Point | undefined;

  constructor(id: string, slot: number, positions: Points) {
    this.id = id;
    this.slot = slot;
    this.#positions = positions;
  }

  /** In whole steps. */
  get x(): number {
    return this.#lastPosition?.x ?? Math.floor(this.#positions.x[this.slot] + 0.5);
  }

  get y(): number {
    return this.#lastPosition?.y ?? Math.floor(this.#positions.y[this.slot] + 0.5);
  }

  /** Call before its slot is emptied. */
  keepPosition(): void {
    this.#lastPosition = { x: this.x, y: this.y };
  }

  /** Tells two shards whether they hold the same state: 52 bits of two multiplicative hashes. */
  get stateDigest(): number {
    if (this.#state.length === 0) return 0;
    if (this.#stateDigest !== undefined) return this.#stateDigest;
    let [low, high] = [0x811c9dc5, 0x1b873593];
    for (const byte of this.#state) {
      low = Math.imul(low ^ byte, 0x01000193);
      high = Math.imul(high ^ (high >>> 15) ^ byte, 0x2c1b3c6d);
    }
    this.#stateDigest = (high >>> 12) * 2 ** 32 + (low >>> 0);
    return this.#stateDigest;
  }

  get state(): Uint8Array {
    return this.#state;
  }

  /** Returns whether it differs from the old one. */
  replaceState(state: Uint8Array): boolean {
    if (state.length === this.#state.length && state.every((byte, i) => byte === this.#state[i])) return false;
    // A copy, or it would keep the whole packet in memory.
    this.#state = state.length > 0 ? new Uint8Array(state) : NO_STATE;
    this.#stateDigest = undefined;
    return true;
  }

  asRecord(): AvatarRecord {
    const { id, connection, insertion, transfer, host, proxy, session, sink, unlinked } = this;
    const { x, y, z, heading, state, jumps } = this;
    return {
      id,
      connection,
      insertion,
      transfer,
      host,
      proxy,
      session,
      sink,
      unlinked,
      x,
      y,
      z,
      heading,
      state,
      jumps,
    };
  }
}
