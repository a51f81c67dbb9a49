import type { Points } from '@kiwano/geometry';
import type { Address, Attributes, AvatarRecord, HostAttributes, Sighting, StepPose } from '@kiwano/rpc/messages';
import type { Space } from '../spaces/space.ts';
import type { ClientView } from '../views/client-view.ts';
import { Change, MARKS } from './change.ts';
import type { Columns as TableColumns } from './columns.ts';
import type { Epoch } from './epoch.ts';

const NO_JSON = new Uint8Array(0);

type Columns = Points &
  Readonly<Pick<TableColumns, 'z' | 'heading' | 'reach' | 'stamp' | 'changes' | 'timed' | 'differences'>> & {
    jumpedRecently(slot: number): boolean;
  };

/** Tells two shards whether they hold the same JSON text: 52 bits of two multiplicative hashes. */
function digestOf(json: Uint8Array): number {
  if (json.length === 0) return 0;
  let [low, high] = [0x811c9dc5, 0x1b873593];
  for (const byte of json) {
    low = Math.imul(low ^ byte, 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ byte, 0x2c1b3c6d);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}

const sameBytes = (a: Uint8Array, b: Uint8Array): boolean =>
  a.length === b.length && a.every((byte, i) => byte === b[i]);

/** A view of a packet would keep all of it in memory. */
const copyOf = (json: Uint8Array): Uint8Array => (json.length > 0 ? new Uint8Array(json) : NO_JSON);

/** A view as its client has it, on a shard that has not yet ticked for that client. */
export interface InheritedView {
  sightings: Sighting[];
  ages: number[];
}

/** What only the host keeps of an avatar. */
export interface Hosting {
  /** Inputs that overtook one still on its way, by number. */
  earlyInputs: Map<number, Uint8Array> | undefined;
  inherited: InheritedView | undefined;
  /** Kept from tick to tick only where positions go out at several rates. */
  clientView?: ClientView;
  /** The next frame resets the client's view. */
  reset: boolean;
  /** That reset shows the view that it has, with those who linger. */
  keepsView?: boolean;
  /** The refs of `neighbors` requests that wait for the next tick. */
  asks: string[] | undefined;
  /** The last message sent to each proxy. */
  mailMarks: Map<string, { number: number; atMs: number }> | undefined;
  /** The earlier connection whose numbering of messages it goes on with. */
  mailConnection?: number;
  arrivedMs: number;
  /** The peer that handed it over. */
  cameFrom: { readonly linked: boolean } | undefined;
  attributes: HostAttributes | undefined;
}

/** The parts of an avatar that a tick does not read unless they change. The rest is in `AvatarTable`'s columns. */
export class Avatar implements Epoch {
  readonly id: string;
  slot: number;
  readonly space: Space;
  connection = 0;
  insertion = 0;
  transfer = 0;
  /** A shard's id. Empty once it has left the world. */
  host = '';
  proxy = '';
  session = 0;
  standby: Address | undefined;
  sink: number | undefined;
  unlinked: boolean | undefined;
  background: boolean | undefined;
  attributes: Attributes | undefined;
  /** `attributes` as JSON text. */
  attributesText: string | undefined;
  jumps = 0;
  hosting: Hosting | undefined;
  /** Until then it stays known, even if its host does not confirm it. */
  keepUntilMs = 0;
  #trusted: Uint8Array = NO_JSON;
  #trustedDigest: number | undefined;
  #state: Uint8Array = NO_JSON;
  #stateDigest: number | undefined;
  readonly #columns: Columns;
  #lastPose: StepPose | undefined;

  constructor(id: string, slot: number, space: Space, columns: Columns) {
    this.space = space;
    this.id = id;
    this.slot = slot;
    this.#columns = columns;
  }

  /** In whole steps. */
  get x(): number {
    return this.#lastPose?.x ?? Math.floor(this.#columns.x[this.slot] + 0.5);
  }

  get y(): number {
    return this.#lastPose?.y ?? Math.floor(this.#columns.y[this.slot] + 0.5);
  }

  get z(): number {
    return this.#lastPose?.z ?? this.#columns.z[this.slot];
  }

  get heading(): number {
    return this.#lastPose?.heading ?? this.#columns.heading[this.slot];
  }

  /** Call before its slot is emptied. */
  keepPose(): void {
    this.#lastPose = { x: this.x, y: this.y, z: this.z, heading: this.heading };
  }

  get stateDigest(): number {
    this.#stateDigest ??= digestOf(this.#state);
    return this.#stateDigest;
  }

  get trustedDigest(): number {
    this.#trustedDigest ??= digestOf(this.#trusted);
    return this.#trustedDigest;
  }

  get trusted(): Uint8Array {
    return this.#trusted;
  }

  get state(): Uint8Array {
    return this.#state;
  }

  /** Returns whether it differs from the old one. */
  replaceState(state: Uint8Array): boolean {
    if (sameBytes(state, this.#state)) return false;
    this.#state = copyOf(state);
    this.#stateDigest = undefined;
    return true;
  }

  /** Likewise. */
  replaceTrusted(trusted: Uint8Array = NO_JSON): boolean {
    if (sameBytes(trusted, this.#trusted)) return false;
    this.#trusted = copyOf(trusted);
    this.#trustedDigest = undefined;
    return true;
  }

  replaceAttributes(text: string | undefined): void {
    if (text === this.attributesText) return;
    this.attributesText = text;
    this.attributes = text === undefined ? undefined : JSON.parse(text);
  }

  asRecord(): AvatarRecord {
    const recentJump = this.#columns.jumpedRecently(this.slot) ? Change.recentJump : 0;
    return {
      id: this.id,
      connection: this.connection,
      insertion: this.insertion,
      transfer: this.transfer,
      host: this.host,
      proxy: this.proxy,
      session: this.session,
      standby: this.standby,
      sink: this.sink,
      unlinked: this.unlinked,
      x: this.x,
      y: this.y,
      z: this.z,
      heading: this.heading,
      state: this.state,
      jumps: this.jumps,
      space: this.space.record,
      background: this.background,
      attributes: this.attributesText,
      trusted: this.#trusted.length > 0 ? this.#trusted : undefined,
      reach: this.#columns.reach[this.slot] || undefined,
      stamp: this.#columns.stamp[this.slot],
      marks: (this.#columns.changes[this.slot] & MARKS) | recentJump || undefined,
    };
  }

  /** For its next host. */
  asHostedRecord(): AvatarRecord {
    const attributes = this.hosting?.attributes;
    const timed = this.#columns.timed[this.slot] === 1 || undefined;
    const differences = this.#columns.differences[this.slot] === 1 || undefined;
    return { ...this.asRecord(), hostAttributes: attributes && JSON.stringify(attributes), timed, differences };
  }
}
