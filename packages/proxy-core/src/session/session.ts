import { ByteWriter, DEFAULT_SPACE, Field, type Pose, toSteps } from '@kiwano/protocol';
import {
  type Address,
  encode,
  InputKind,
  JUMP_MARK,
  type PackedReader,
  readPose,
  SpaceRecord,
  type StepPose,
  stampOf,
  Traits,
  writeHeader,
  writePose,
} from '@kiwano/rpc/messages';
import { invariant } from '@kiwano/runtime/pure';
import type { Delivery } from '../delivery/delivery.ts';
import type { KeptMessage, MessageGate } from '../delivery/origin.ts';
import type { SinkMember } from '../delivery/outlet.ts';
import type { ShardLink } from './shard-link.ts';

/** Requests that can wait while an avatar has no host, or behind a message whose receivers are being looked for. */
const MAX_BACKLOG = 128;

/** Set in `#unsentMove` beside the `Field` bits and `JUMP_MARK`. */
const MOVED = 4;

/** These keep their order. Other inputs overtake those that wait. */
const IN_TURN: readonly number[] = [InputKind.send, InputKind.broadcast, InputKind.sendToListed, InputKind.leave];

const NO_BYTES = new Uint8Array(0);
const posePayload = new ByteWriter(64);

export interface EarlyFrame {
  from: ShardLink;
  unixMs: number;
  item: Uint8Array;
}

/** Where a session is in its life. It only ever moves down this list. */
export type Phase =
  | { kind: 'connected'; delivery: Delivery }
  /** The connection broke, and the avatar waits for a resume. */
  | { kind: 'detached'; sinceMs: number }
  /** The id is free, and the host has yet to confirm that the avatar is gone. */
  | { kind: 'leaving' }
  | { kind: 'ended' };

const PHASE_ORDER: readonly Phase['kind'][] = ['connected', 'detached', 'leaving', 'ended'];

/** Where its inputs go. After a handover they go through the old host, until the next one's first frame. */
export type Placement =
  { kind: 'unplaced' } | { kind: 'hosted'; host: ShardLink } | { kind: 'handedOver'; host: ShardLink; next: string };

const UNPLACED: Placement = { kind: 'unplaced' };

/** One avatar on a proxy: all that is needed to insert it again, and the numbering of its inputs and frames. */
export class Session implements StepPose {
  /** Its name between this proxy and the shards. */
  readonly key: number;
  readonly id: string;
  readonly connection: number;
  /** It stays when the connection breaks, as shards need not start on updates that nobody reads. */
  readonly sink: number | undefined;
  /** Whether its client gets the times of moves. */
  readonly timed: boolean | undefined;
  readonly differences: boolean | undefined;
  /** Absent for `default` under the flags' settings. */
  space: SpaceRecord | undefined;
  traits: Traits = {};
  /** Travels that its host has yet to confirm. Until then, its updates are of a view that the client must not get. */
  travelsUnderWay = 0;
  insertion = 0;
  /** In steps. */
  x = 0;
  y = 0;
  z = Number.NaN;
  heading = Number.NaN;
  /** When it was there, in Unix milliseconds. */
  movedAtMs = 0;
  state: Uint8Array;
  placement = UNPLACED;
  lastFrame = 0;
  /** Frames that overtook one from an earlier host, by number. */
  earlyFrames: Map<number, EarlyFrame> | undefined;
  /** Until the first frame: whether an older connection's avatar must make way. */
  supersedes = false;
  /** The `Field` bits of what is to stay as an older connection left it, until a shard has said how that was. */
  keep = 0;
  /** Takes the answer to `askView`, as its sink does if it has one. */
  onView: ((ids: string[]) => void) | undefined;
  /** Present while its client is about to leave for another proxy. */
  gate: MessageGate | undefined;
  /** Present for a few seconds after its client has come from another proxy. */
  standby: { take(message: KeptMessage<Session>): void } | undefined;
  /** Whether a newer connection is likely to be its own client's, on another proxy. */
  mayBeRelocated = false;

  #phase: Phase;
  #lastInput = 0;
  #unsentMove = 0;
  #backlog: { kind: number; payload?: Uint8Array }[] | undefined;
  #onEmptyBacklog: (() => void)[] | undefined;
  /** One for each `confirm` that the host has yet to answer, oldest first. */
  #onConfirmed: (() => void)[] | undefined;

  constructor(key: number, id: string, connection: number, state: Uint8Array, delivery: Delivery) {
    this.key = key;
    this.id = id;
    this.connection = connection;
    this.state = state;
    this.sink = delivery.outlet.member?.sink;
    this.timed = delivery.outlet.times || undefined;
    this.differences = delivery.outlet.differences || undefined;
    this.#phase = { kind: 'connected', delivery };
  }

  get phase(): Phase {
    return this.#phase;
  }

  /** Present while it is connected. */
  get delivery(): Delivery | undefined {
    return this.#phase.kind === 'connected' ? this.#phase.delivery : undefined;
  }

  get member(): SinkMember | undefined {
    return this.delivery?.outlet.member;
  }

  /** True from the leave on. */
  get leaving(): boolean {
    return this.#phase.kind === 'leaving' || this.#phase.kind === 'ended';
  }

  get lastInput(): number {
    return this.#lastInput;
  }

  get spaceName(): string {
    return this.space?.name ?? DEFAULT_SPACE;
  }

  get unlinked(): boolean | undefined {
    return this.traits.unlinked;
  }

  get host(): ShardLink | undefined {
    return this.placement.kind === 'unplaced' ? undefined : this.placement.host;
  }

  get nextHost(): string | undefined {
    return this.placement.kind === 'handedOver' ? this.placement.next : undefined;
  }

  enter(phase: Phase): void {
    invariant(
      PHASE_ORDER.indexOf(phase.kind) > PHASE_ORDER.indexOf(this.#phase.kind),
      'a session never returns to a phase',
    );
    invariant(phase.kind !== 'ended' || this.leaving, 'a session frees its id before it ends');
    this.#phase = phase;
    if (phase.kind === 'ended') this.#endBacklog();
  }

  /** Counts the next frame in order. Its sender is the host. */
  hearFrom(host: ShardLink, sequence: number): void {
    const { placement } = this;
    this.lastFrame = sequence;
    this.supersedes = false;
    if (placement.kind === 'hosted' && placement.host === host) return;
    const moved = host !== this.host;
    this.placement = { kind: 'hosted', host };
    // If the last inputs were lost on their way through the old host, only a later one can show it.
    if (moved) this.sendInput(InputKind.sync);
  }

  /** The frame that is next in order, if it has come early. */
  takeEarlyFrame(): EarlyFrame | undefined {
    const { earlyFrames } = this;
    if (!earlyFrames) return undefined;
    const early = earlyFrames.get(this.lastFrame + 1);
    earlyFrames.delete(this.lastFrame + 1);
    if (earlyFrames.size === 0) this.earlyFrames = undefined;
    return early;
  }

  /** Returns true for the first move since the last was sent. Later ones merge into it. */
  setPose({ x, y, z, heading }: Pose, jump: boolean = false): boolean {
    const first = this.#unsentMove === 0;
    this.x = toSteps(x);
    this.y = toSteps(y);
    if (z !== undefined) this.z = z + 0;
    if (heading !== undefined) this.heading = heading + 0;
    const given = (z === undefined ? 0 : Field.z) | (heading === undefined ? 0 : Field.heading);
    this.#unsentMove |= MOVED | given | (jump ? JUMP_MARK : 0);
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
    posePayload.varint(stampOf(this.movedAtMs));
    this.#unsentMove = 0;
    this.#write(this.host, InputKind.move, posePayload.bytes, posePayload.length);
  }

  /** Before the avatar is inserted, this only says how it will be. */
  setTraits(traits: Traits): void {
    this.traits = { ...this.traits, ...traits };
    if (this.host) this.sendInput(InputKind.traits, encode(Traits, this.traits));
  }

  /** Resolves when every frame still to come goes by the present traits: the host says so, or is given up. */
  traitsConfirmed(): Promise<void> {
    if (!this.host) return Promise.resolve();
    this.sendInput(InputKind.confirm);
    this.#onConfirmed ??= [];
    return new Promise((resolve) => this.#onConfirmed?.push(resolve));
  }

  takeConfirmation(): void {
    this.#onConfirmed?.shift()?.();
  }

  /** Resolves when no request waits that was made in the present space. */
  async backlogSent(): Promise<void> {
    while (this.#backlog) {
      this.#onEmptyBacklog ??= [];
      await new Promise<void>((resolve) => this.#onEmptyBacklog?.push(resolve));
    }
  }

  travel(space: SpaceRecord, pose: Pose): void {
    this.sendMove();
    this.space = space;
    this.setPose(pose);
    this.delivery?.awaitReset();
    this.member?.excluded();
    if (!this.host) return;
    posePayload.length = 0;
    writePose(posePayload, this.#unsentMove & ~MOVED, this);
    posePayload.raw(encode(SpaceRecord, space));
    this.#unsentMove = 0;
    this.travelsUnderWay++;
    this.#write(this.host, InputKind.travel, posePayload.bytes, posePayload.length);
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
    this.placement = UNPLACED;
    this.earlyFrames = undefined;
    this.lastFrame = this.travelsUnderWay = 0;
    for (const resolve of this.#onConfirmed?.splice(0) ?? []) resolve();
  }

  /** Goes on where another proxy's session has stopped, on that session's host. */
  takeOver(host: ShardLink, proxy: string, from: Address, lastInput: number): void {
    this.#lastInput = lastInput;
    this.insertAt(host, proxy, from);
  }

  insertAt(host: ShardLink, proxy: string, takesOver?: Address): void {
    const { id, connection, insertion, x, y, z, heading, state } = this;
    const record = {
      id,
      connection,
      insertion,
      transfer: 0,
      host: host.id,
      proxy,
      session: this.key,
      sink: this.sink,
      space: this.space,
      ...this.traits,
      x,
      y,
      z,
      heading,
      state,
      jumps: 0,
      stamp: stampOf(this.movedAtMs),
      marks: this.#unsentMove & JUMP_MARK || undefined,
      timed: this.timed,
      differences: this.differences,
    };
    host.inserts.push({ record, lastInput: this.#lastInput, supersedes: this.supersedes, keep: this.keep, takesOver });
    this.placement = { kind: 'hosted', host };
    this.#unsentMove = 0;
    this.#sendBacklog();
  }

  #sendBacklog(): void {
    while (this.host && this.#backlog?.[0].payload) {
      const { kind, payload } = this.#backlog[0];
      this.#write(this.host, kind, payload, payload.length);
      this.#backlog.shift();
      if (this.#backlog.length === 0) this.#endBacklog();
    }
  }

  #endBacklog(): void {
    for (const resolve of this.#onEmptyBacklog ?? []) resolve();
    this.#backlog = this.#onEmptyBacklog = undefined;
  }

  #write({ inputs }: ShardLink, kind: number, payload: Uint8Array, length: number): void {
    writeHeader(inputs, this.key, this.insertion, ++this.#lastInput, kind, length);
    inputs.raw(payload, 0, length);
  }
}
