import { Field } from '@kiwano/protocol';
import { FrameKind, InputKind, PackedReader, readPose, SpaceRecord, type StepPose, Traits } from '@kiwano/rpc/messages';
import { NO_SLOT } from '../border/handles.ts';
import type { OutBorder } from '../border/out-border.ts';
import type { ShardSettings } from '../settings.ts';
import type { Avatar, Hosting } from '../table/avatar.ts';
import type { AvatarTable } from '../table/avatar-table.ts';
import { Change } from '../table/change.ts';
import type { ShardTime } from '../time.ts';
import type { ViewSink } from '../views/view-sink.ts';
import type { Views } from '../views/views.ts';
import type { Fences } from './fences.ts';
import type { HostedAvatars } from './hosted-avatars.ts';
import { sendMail } from './mail.ts';
import type { ProxyRoute } from './proxy-route.ts';
import type { ProxyRoutes } from './proxy-routes.ts';
import type { Relay } from './relay.ts';
import { SlotCache } from './slot-cache.ts';
import type { ViewRequests } from './view-requests.ts';

/** Past this, an avatar's inputs count as lost without more waiting. */
const MAX_EARLY_INPUTS = 512;

const pose: StepPose = { x: 0.5, y: 0.5, z: 0.5, heading: 0.5 };

interface Parts {
  settings: ShardSettings;
  time: ShardTime;
  table: AvatarTable;
  views: Views;
  routes: ProxyRoutes;
  relay: Relay;
  fences: Fences;
  hosted: HostedAvatars;
  outBorder: OutBorder;
  viewRequests: ViewRequests;
  hooks: { readonly viewSink: Pick<ViewSink, 'receive'> | undefined };
}

/** Applies each avatar's inputs once and in order, though some come by way of its earlier hosts. */
export class Inputs {
  /** The slots that moved since teleports were last looked for. */
  readonly movers: number[] = [];
  /** Those that traveled since then. */
  readonly travelers: Avatar[] = [];
  readonly #parts: Parts;
  readonly #slots: SlotCache;
  /** Those with early inputs, and since when. */
  readonly #gaps = new Map<Avatar, number>();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#slots = new SlotCache(parts.table);
  }

  receive(route: ProxyRoute, packed: Uint8Array): void {
    for (const input = new PackedReader(packed); input.next(); ) {
      if (input.kind === InputKind.move && this.#takePlainMove(route, input)) continue;
      const avatar = route.sessions.get(input.session);
      if (input.kind === InputKind.sink) this.#parts.hooks.viewSink?.receive(route, input);
      else if (!avatar) this.forward(route, input.session, input.item());
      else if (avatar.insertion === input.insertion) this.#order(avatar, avatar.hosting as Hosting, input);
    }
  }

  forward(route: ProxyRoute, session: number, inputs: Uint8Array): void {
    const forward = route.forwards.get(session);
    if (!forward?.to.linked) return;
    forward.to.outbox.forwarded.push({ proxy: route.id, inputs });
    this.#parts.time.lastHandoverMs = this.#parts.time.nowMs;
  }

  /** Has the proxy insert again those whose missing inputs will not come. */
  expire(): void {
    for (const [avatar, sinceMs] of this.#gaps) {
      const waiting = avatar.hosting?.earlyInputs?.size ?? 0;
      // Missing inputs can only come by way of the last host.
      const mayCome =
        avatar.hosting?.cameFrom?.linked !== false && this.#parts.time.nowMs - sinceMs < this.#parts.time.patienceMs;
      if (waiting > 0 && waiting < MAX_EARLY_INPUTS && mayCome) continue;
      if (waiting > 0) this.#parts.routes.beginFrame(avatar.slot, FrameKind.lost, 0);
      this.#gaps.delete(avatar);
    }
  }

  /** Nearly every input is a move that is next in order. Returns whether this was one. */
  #takePlainMove(route: ProxyRoute, input: PackedReader): boolean {
    const { table } = this.#parts;
    let slot = this.#slots.find(route.index, input.session);
    if (slot === NO_SLOT) {
      slot = route.sessions.get(input.session)?.slot ?? NO_SLOT;
      if (slot === NO_SLOT) return false;
      this.#slots.add(slot);
    }
    const isNext = input.insertion === table.insertion[slot] && input.sequence === table.lastInput[slot] + 1;
    if (!isNext || table.hasEarlyInputs[slot]) return false;
    table.lastInput[slot] = input.sequence;
    this.#move(slot, input);
    return true;
  }

  #move(slot: number, input: PackedReader): void {
    const { table } = this.#parts;
    const fields = readPose(input, pose);
    table.move(slot, pose, fields);
    table.stamp[slot] = input.varint();
    if (fields & Change.jumpMark) table.mark(slot, Change.jumpMark);
    this.movers.push(slot);
    table.corrections[slot] = 0;
  }

  #order(avatar: Avatar, hosting: Hosting, input: PackedReader): void {
    const { table } = this.#parts;
    if (input.sequence <= table.lastInput[avatar.slot]) return;
    if (input.sequence > table.lastInput[avatar.slot] + 1) {
      if (!hosting.earlyInputs || !this.#gaps.has(avatar)) this.#gaps.set(avatar, this.#parts.time.nowMs);
      hosting.earlyInputs ??= new Map();
      table.hasEarlyInputs[avatar.slot] = 1;
      if (hosting.earlyInputs.size < MAX_EARLY_INPUTS) hosting.earlyInputs.set(input.sequence, input.item());
      return;
    }
    let current = this.#apply(avatar, hosting, input);
    while (current.hosting?.earlyInputs) {
      const { earlyInputs } = current.hosting;
      const lastInput = table.lastInput[current.slot];
      const next = earlyInputs.get(lastInput + 1);
      if (!next) return;
      earlyInputs.delete(lastInput + 1);
      if (earlyInputs.size === 0) current.hosting.earlyInputs = undefined;
      table.hasEarlyInputs[current.slot] = Number(earlyInputs.size > 0);
      const held = new PackedReader(next);
      held.next();
      current = this.#apply(current, current.hosting, held);
    }
  }

  /** The old avatar leaves the world, and one of a higher epoch goes on with its inputs and frames. */
  #travel(old: Avatar, hosting: Hosting, input: PackedReader): Avatar {
    const { table, routes, hosted, outBorder, viewRequests } = this.#parts;
    const fields = readPose(input, pose);
    const record = {
      ...old.asHostedRecord(),
      transfer: old.transfer + 1,
      x: pose.x,
      y: pose.y,
      z: fields & Field.z ? pose.z : old.z,
      heading: fields & Field.heading ? pose.heading : old.heading,
      space: SpaceRecord.decode(input.payload()),
      reach: undefined,
    };
    routes.beginFrame(old.slot, FrameKind.traveled, 0);
    const lastFrame = table.lastFrame[old.slot];
    outBorder.markLeft(old);
    const avatar = hosted.start(record, input.sequence) as Avatar;
    const { earlyInputs, mailMarks, mailConnection, cameFrom } = hosting;
    Object.assign(avatar.hosting as Hosting, { earlyInputs, mailMarks, mailConnection, cameFrom });
    table.lastFrame[avatar.slot] = lastFrame;
    table.hasEarlyInputs[avatar.slot] = Number(!!earlyInputs);
    for (const ref of hosting.asks ?? []) viewRequests.askNeighbors(avatar, ref);
    if (earlyInputs) this.#gaps.set(avatar, this.#gaps.get(old) ?? this.#parts.time.nowMs);
    this.travelers.push(avatar);
    return avatar;
  }

  /** Returns the avatar that takes the next input. */
  #apply(avatar: Avatar, hosting: Hosting, input: PackedReader): Avatar {
    const parts = this.#parts;
    parts.table.lastInput[avatar.slot] = input.sequence;
    switch (input.kind) {
      case InputKind.move:
        this.#move(avatar.slot, input);
        break;
      case InputKind.travel:
        return this.#travel(avatar, hosting, input);
      case InputKind.traits:
        parts.hosted.setTraits(avatar, Traits.decode(input.payload()));
        break;
      case InputKind.confirm:
        parts.viewRequests.confirm(avatar);
        break;
      case InputKind.state:
        parts.table.setState(avatar, input.payload());
        break;
      case InputKind.send:
      case InputKind.broadcast:
      case InputKind.sendToListed:
        sendMail(parts, avatar, input);
        break;
      case InputKind.neighbors:
        parts.viewRequests.askNeighbors(avatar, input.text());
        break;
      case InputKind.view:
        parts.viewRequests.askIds(avatar);
        break;
      case InputKind.leave:
        parts.routes.beginFrame(avatar.slot, FrameKind.left, 0);
        parts.outBorder.markLeft(avatar);
        break;
      case InputKind.reset:
        hosting.reset = true;
        parts.table.needsCatchUp[avatar.slot] = 1;
        parts.table.mark(avatar.slot, Change.epoch);
        break;
    }
    return avatar;
  }
}
