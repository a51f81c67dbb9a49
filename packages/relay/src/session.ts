import { ByteWriter, Field, type Pose, toSteps } from '@kiwano/protocol';
import { InputKind, type PackedReader, readPose, type StepPose, writeHeader, writePose } from '@kiwano/rpc/messages';
import type { Delivery } from './delivery.ts';
import type { Carriage } from './outlet.ts';
import type { ShardLink } from './shard-link.ts';

/** Requests that can wait while an avatar has no host, or behind a message whose receivers are being looked for. */
const MAX_BACKLOG = 128;

/** Set in `#unsentMove` beside the `Field` bits. */
const MOVED = 4;

/** These keep their order. Other inputs overtake those that wait. */
const IN_TURN: readonly number[] = [InputKind.send, InputKind.broadcast, InputKind.sendToListed, InputKind.leave];

const NO_GROUPS: readonly string[] = [];
const NO_BYTES = new Uint8Array(0);
const posePayload = new ByteWriter(64);

export interface EarlyFrame {
  from: ShardLink;
  unixMs: number;
  item: Uint8Array;
}

/** One avatar on a proxy: all that is needed to insert it again, and the numbering of its inputs and frames. */
export class Session implements StepPose {
  /** Its name between this proxy and the shards. */
  readonly key: number;
  readonly id: string;
  readonly connection: number;
  /** It stays when the connection breaks, as shards need not start on updates that nobody reads. */
  carrier: number | undefined;
  featured: boolean | undefined;
  groups = NO_GROUPS;
  insertion = 0;
  /** In steps. */
  x = 0;
  y = 0;
  z = Number.NaN;
  heading = Number.NaN;
  state: Uint8Array;
  /** Absent while the connection is broken. */
  delivery: Delivery | undefined;

  /** Absent while it is being placed. */
  host: ShardLink | undefined;
  /** The shard that it was handed to, until that one's first frame. */
  nextHost: string | undefined;
  lastFrame = 0;
  /** Frames that overtook one from an earlier host, by number. */
  earlyFrames: Map<number, EarlyFrame> | undefined;
  leaving = false;
  /** It has ended because a newer connection has the avatar. */
  replaced = false;
  /** Until the first frame: whether an older connection's avatar must make way. */
  supersedes = false;
  /** The `Field` bits of what is to stay as an older connection left it, until a shard has said how that was. */
  keep = 0;
  /** Takes the answer to `askView`, as its carriage does if it has one. */
  onView: ((ids: string[]) => void) | undefined;

  #lastInput = 0;
  #unsentMove = 0;
  #backlog: { kind: number; payload?: Uint8Array }[] | undefined;

  constructor(key: number, id: string, connection: number, state: Uint8Array) {
    this.key = key;
    this.id = id;
    this.connection = connection;
    this.state = state;
  }

  get carriage(): Carriage | undefined {
    return this.delivery?.outlet.carriage;
  }

  /** Returns true for the first move since the last was sent. Later ones merge into it. */
  setPose({ x, y, z, heading }: Pose): boolean {
    const first = this.#unsentMove === 0;
    this.x = toSteps(x);
    this.y = toSteps(y);
    if (z !== undefined) this.z = z + 0;
    if (heading !== undefined) this.heading = heading + 0;
    const given = (z === undefined ? 0 : Field.z) | (heading === undefined ? 0 : Field.heading);
    this.#unsentMove |= MOVED | given;
    this.keep &= ~given;
    return first;
  }

  /** Takes what the client has not set since it resumed. */
  inherit({ z, heading }: StepPose, state: Uint8Array): void {
    if (this.keep & Field.z) this.z = z;
    if (this.keep & Field.heading) this.heading = heading;
    if (this.keep & Field.state) this.state = state;
  }

  /** The host is told too, as it may not be the shard that knew. */
  inheritFromFrame(frame: PackedReader): void {
    const pose: StepPose = { x: 0, y: 0, z: 0, heading: 0 };
    const turned = readPose(frame, pose) & this.keep;
    this.inherit(pose, frame.payload());
    if (turned) this.#unsentMove |= MOVED | turned;
    this.sendMove();
    if (this.host && this.keep & Field.state) this.sendInput(InputKind.state, this.state);
    this.keep = 0;
  }

  sendMove(): void {
    if (this.#unsentMove === 0 || !this.host) return;
    posePayload.length = 0;
    writePose(posePayload, this.#unsentMove & ~MOVED, this);
    this.#unsentMove = 0;
    this.#write(this.host, InputKind.move, posePayload.bytes, posePayload.length);
  }

  /** Returns false if it must wait, and too much waits already. */
  sendInput(kind: number, payload: Uint8Array = NO_BYTES): boolean {
    this.sendMove();
    if (this.host && !(this.#backlog && IN_TURN.includes(kind))) {
      this.#write(this.host, kind, payload, payload.length);
      return true;
    }
    const fill = this.reserveInput(kind);
    fill?.(payload);
    return fill !== undefined;
  }

  /** Keeps a place for an input, and returns how to fill it in. Undefined if too much waits already. */
  reserveInput(kind: number): ((payload: Uint8Array) => void) | undefined {
    this.#backlog ??= [];
    if (this.#backlog.length === MAX_BACKLOG) return undefined;
    const waiting: { kind: number; payload?: Uint8Array } = { kind };
    this.#backlog.push(waiting);
    return (payload: Uint8Array): void => {
      waiting.payload = payload;
      this.#sendBacklog();
    };
  }

  /** Fences off the present host, whatever has become of it. */
  unplace(): void {
    this.insertion++;
    this.host = this.nextHost = this.earlyFrames = undefined;
    this.lastFrame = 0;
  }

  insertAt(host: ShardLink, proxy: string): void {
    const { id, connection, insertion, x, y, z, heading, state } = this;
    const record = {
      id,
      connection,
      insertion,
      transfer: 0,
      host: host.id,
      proxy,
      session: this.key,
      carrier: this.carrier,
      featured: this.featured,
      x,
      y,
      z,
      heading,
      state,
      jumps: 0,
    };
    host.inserts.push({ record, lastInput: this.#lastInput, supersedes: this.supersedes, keep: this.keep });
    this.host = host;
    this.#unsentMove = 0;
    this.#sendBacklog();
  }

  #sendBacklog(): void {
    while (this.host && this.#backlog?.[0].payload) {
      const { kind, payload } = this.#backlog[0];
      this.#write(this.host, kind, payload, payload.length);
      this.#backlog.shift();
      if (this.#backlog.length === 0) this.#backlog = undefined;
    }
  }

  #write({ inputs }: ShardLink, kind: number, payload: Uint8Array, length: number): void {
    writeHeader(inputs, this.key, this.insertion, ++this.#lastInput, kind, length);
    inputs.raw(payload, 0, length);
  }
}
