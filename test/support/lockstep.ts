import type { Placed } from '@kiwano/geometry';
import { ByteWriter, encodeJson, Field, type Fields } from '@kiwano/protocol';
import {
  encode,
  type FrameBatch,
  FrameKind,
  InputKind,
  PackedReader,
  type PeerPacket,
  packAttributes,
  ShardToShard,
  SpaceRecord,
  Traits,
  writeHeader,
  writePose,
} from '@kiwano/rpc/messages';
import type { AvatarTable } from '@kiwano/shard-core';
import type { Feature } from '../../packages/features/src/feature.ts';
import type { ShardSettings } from '../../packages/shard-core/src/settings.ts';
import { Shard } from '../../packages/shard-core/src/shard.ts';
import { asBatch, asNote, tableSpy } from './envelopes.ts';

export const DEFAULT_SETTINGS = { k: 3, tickHz: 10, lingerMs: 1000, resumeGraceMs: 10_000, outlineResolution: 64 };

const NO_BYTES = new Uint8Array(0);

/** This process's processor time, the garbage collector's threads included. */
export function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** An avatar in steps, with what the server has set of it. */
export interface Member extends Placed, Pick<Fields, 'featured' | 'background' | 'pinned' | 'blocked' | 'groups'> {
  space?: SpaceRecord;
  visibleTo?: string[];
  state?: Uint8Array;
  trusted?: Uint8Array;
  /** What its client has asked for. */
  timed?: boolean;
  differences?: boolean;
}

function traitsOf({ featured, background, pinned, blocked, groups, visibleTo, trusted }: Member): Traits {
  const [attributes, hostAttributes] = [
    { blocked, visibleTo },
    { pinned, groups },
  ].map(packAttributes);
  return { unlinked: featured, background, attributes, hostAttributes, trusted };
}

interface Options {
  shards: number;
  features?: Feature[];
  settings?: Partial<ShardSettings>;
  /** Gives each shard a proxy that no other reaches, so nobody can be transferred. */
  pinned?: boolean;
  /** Names an avatar's proxy, if that is not the one which reaches every shard. It never sends inputs. */
  proxyOf?(index: number): string | undefined;
  onPacket?(packet: PeerPacket, bytes: number): void;
  /** Packets and the features' messages. */
  onMessage?(message: ShardToShard, from: number, to: number): void;
  onBatch?(batch: FrameBatch, shard: number): void;
}

/** Real shards on a perfect network and a common clock, with packets really encoded. Avatars go by their index. */
export class Lockstep {
  readonly shards: Shard[];
  readonly tables: AvatarTable[] = [];
  readonly avatars: (Member & { host: number; insertion: number; lastInput: number })[] = [];
  /** What each shard reports of its tick times. */
  busy = (_shard: number) => 0;
  nowMs = 0;
  /** Processor time spent in shards and in encoding their packets. */
  workMs = 0;
  readonly #options: Options;
  readonly #inputs: ByteWriter[];
  readonly #crashed = new Set<number>();
  readonly #lastHandover = new Map<number, number>();
  readonly #pose = new ByteWriter();
  #inFlight: [from: number, to: number, bytes: Uint8Array][] = [];
  #packets: [packet: PeerPacket, bytes: number][] = [];
  #batches: FrameBatch[] = [];

  constructor(options: Options) {
    this.#options = options;
    this.#inputs = Array.from({ length: options.shards }, () => new ByteWriter());
    this.shards = this.#inputs.map(
      (_, from) =>
        new Shard(
          String(from),
          { ...DEFAULT_SETTINGS, ...options.settings },
          {
            toPeer: (to, message) => {
              const bytes = encode(ShardToShard, message);
              this.#inFlight.push([from, Number(to), bytes]);
              options.onMessage?.(message, from, Number(to));
              if (message.body.$case === 'packet') this.#packets.push([message.body.value, bytes.length]);
            },
            toProxy: (_proxy, { body }) => body.$case === 'batch' && this.#keep(body.value),
            borrowsFrames: true,
          },
          [tableSpy(this.tables), ...(options.features ?? []).map(({ name, shard }) => ({ name, create: shard }))],
        ),
    );
    for (const [index, shard] of this.shards.entries()) {
      shard.proxyUp(this.#proxyOf(index), 0);
      const others = [...this.shards.keys()].filter((other) => other !== index).map(String);
      shard.fromProxy(this.#proxyOf(index), asNote(options.pinned ? others : []), 0);
      for (let other = 0; other < options.shards; other++) if (other !== index) shard.peerUp(String(other), 0);
    }
    this.tick();
  }

  insert(member: Member, host: number, z = Number.NaN) {
    const session = this.avatars.push({ ...member, host, insertion: 0, lastInput: 0 }) - 1;
    this.#host(session, z);
  }

  /** The shard is gone without a word, and its avatars are inserted again as a dispatcher would route them. */
  crash(lost: number) {
    this.#crashed.add(lost);
    this.#inFlight = this.#inFlight.filter(([from]) => from !== lost);
    const others = [...this.shards.keys()].filter((index) => !this.#crashed.has(index));
    for (const index of others) this.shards[index].peerDown(String(lost), this.nowMs);
    const centers = this.shards.map((shard) => shard.summary().barycenter);
    for (const [session, avatar] of this.avatars.entries()) {
      if (avatar.host !== lost) continue;
      const way = (index: number) =>
        centers[index] ? Math.hypot(centers[index].x - avatar.x, centers[index].y - avatar.y) : 1e30;
      [avatar.host] = others.toSorted((a, b) => way(a) - way(b));
      avatar.insertion++;
      this.#host(session);
    }
  }

  move(index: number, x: number, y: number, heading?: number) {
    Object.assign(this.avatars[index], { x, y });
    writePose(this.#pose, heading === undefined ? 0 : Field.heading, { x, y, z: 0, heading });
    // The stamp.
    this.#pose.varint(0);
    this.#input(index, InputKind.move, this.#pose.take());
  }

  travel(index: number, space: SpaceRecord, x: number, y: number) {
    Object.assign(this.avatars[index], { space, x, y });
    writePose(this.#pose, 0, { x, y, z: 0, heading: 0 });
    this.#pose.raw(encode(SpaceRecord, space));
    this.#input(index, InputKind.travel, this.#pose.take());
  }

  patch(index: number, change: Partial<Member>) {
    this.#input(index, InputKind.traits, encode(Traits, traitsOf(Object.assign(this.avatars[index], change))));
  }

  setState(index: number, state: Uint8Array) {
    this.#input(index, InputKind.state, state);
  }

  /** To its view, with no ref. */
  send(index: number, data: unknown) {
    this.#input(index, InputKind.send, Uint8Array.of(0, 0, ...encodeJson(data)));
  }

  reset(index: number) {
    this.#input(index, InputKind.reset, NO_BYTES);
  }

  leave(index: number) {
    this.#input(index, InputKind.leave, NO_BYTES);
  }

  tick(count = 1) {
    for (let done = 0; done < count; done++) {
      this.nowMs += 1000 / (this.#options.settings?.tickHz ?? DEFAULT_SETTINGS.tickHz);
      const { nowMs } = this;
      this.#step(nowMs, (shard, index) => shard.tick(nowMs, nowMs, { busy: this.busy(index), lateForMs: 0 }));
    }
  }

  /** Sends positions this long after the last tick. */
  beat(afterMs: number) {
    const nowMs = this.nowMs + Math.round(afterMs);
    this.#step(nowMs, (shard) => shard.beat(nowMs, nowMs));
  }

  loads() {
    return this.shards.map((shard) => shard.summary().hosted);
  }

  transfers() {
    return this.shards.flatMap((shard) => Object.values(shard.summary().counts.transfers)).reduce((a, b) => a + b);
  }

  /** By whichever shard hosts the avatar. */
  neighborsOf(index: number) {
    const { id, host } = this.avatars[index];
    return this.shards[host].neighborsOf(id);
  }

  #host(session: number, z = Number.NaN) {
    const { id, x, y, space, host, insertion, lastInput, state = NO_BYTES, timed, differences } = this.avatars[session];
    const proxy = this.#options.proxyOf?.(session) ?? this.#proxyOf(host);
    const record = {
      id,
      connection: 1,
      insertion,
      transfer: 0,
      host: '',
      proxy,
      session,
      x,
      y,
      z,
      heading: Number.NaN,
      state,
      timed,
      differences,
      jumps: 0,
      space,
      ...traitsOf(this.avatars[session]),
    };
    this.shards[host].fromProxy(
      proxy,
      asBatch({ inserts: [{ record, lastInput }], inputs: NO_BYTES, drops: [] }),
      this.nowMs,
    );
  }

  #proxyOf(shard: number) {
    return this.#options.pinned ? `proxy${shard}` : 'proxy';
  }

  #input(index: number, kind: number, payload: Uint8Array) {
    const avatar = this.avatars[index];
    writeHeader(this.#inputs[avatar.host], index, avatar.insertion, ++avatar.lastInput, kind, payload.length);
    this.#inputs[avatar.host].raw(payload);
  }

  /**
   * A shard reads its mail and works on it in one go, as a process of its own would. What it sent is let go of at
   * once, as there too: kept until all shards are done, it would age in the heap, and the more so the more shards.
   */
  #step(nowMs: number, send: (shard: Shard, index: number) => void) {
    const round = (step: (shard: Shard, index: number) => void) => {
      const inboxes = this.shards.map(() => []);
      for (const [from, to, bytes] of this.#inFlight.splice(0)) inboxes[to].push([from, bytes]);
      for (const [index, shard] of this.shards.entries()) {
        if (this.#crashed.has(index)) continue;
        const startMs = cpuMs();
        for (const [from, bytes] of inboxes[index]) shard.fromPeer(String(from), ShardToShard.decode(bytes), nowMs);
        step(shard, index);
        this.workMs += cpuMs() - startMs;
        for (const [packet, bytes] of this.#packets.splice(0)) this.#options.onPacket?.(packet, bytes);
        for (const batch of this.#batches.splice(0)) this.#follow(batch, index);
      }
    };
    round((shard, index) => {
      shard.fromProxy(
        this.#proxyOf(index),
        asBatch({ inserts: [], inputs: this.#inputs[index].take(), drops: [] }),
        nowMs,
      );
      shard.publish(nowMs, nowMs);
    });
    round(send);
    round(() => {});
  }

  /** A shard's process would encode the batch now. That is no part of the shard's work, and neither is this copy. */
  #keep(batch: FrameBatch) {
    if (this.shards.length === 1 && !this.#options.onBatch) return;
    const startMs = cpuMs();
    this.#batches.push({ ...batch, frames: batch.frames?.slice() });
    this.workMs -= cpuMs() - startMs;
  }

  #follow(batch: FrameBatch, shard: number) {
    this.#options.onBatch?.(batch, shard);
    if (this.shards.length === 1) return;
    for (const frame = new PackedReader(batch.frames); frame.next(); ) {
      // An avatar can be handed over twice in a tick, and the later shard be heard first.
      const place = frame.insertion * 2 ** 32 + frame.sequence;
      if (frame.kind !== FrameKind.handover || place < (this.#lastHandover.get(frame.session) ?? 0)) continue;
      this.#lastHandover.set(frame.session, place);
      this.avatars[frame.session].host = Number(new TextDecoder().decode(frame.payload()));
    }
  }
}

export function sameSet(actual: string[] | undefined, expected: string[]) {
  const ids = new Set(expected);
  return actual?.length === expected.length && actual.every((id) => ids.has(id));
}
