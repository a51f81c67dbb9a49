import { neighborsRecord } from '@kiwano/protocol';
import { FrameKind, InputKind, PackedReader, readPose, type StepPose } from '@kiwano/rpc/messages';
import type { Avatar, Hosting } from './avatar.ts';
import { Change } from './avatar-table.ts';
import { parseRef, sendMail } from './mail.ts';
import type { ProxyRoute } from './proxy-routes.ts';
import type { ShardState } from './shard-state.ts';

/** Past this, an avatar's inputs count as lost without more waiting. */
const MAX_EARLY_INPUTS = 512;

const pose: StepPose = { x: 0.5, y: 0.5, z: 0.5, heading: 0.5 };

/** Applies each avatar's inputs once and in order, though some come by way of its earlier hosts. */
export class Inputs {
  readonly #shard: ShardState;
  /** Those with early inputs, and since when. */
  readonly #gaps = new Map<Avatar, number>();
  readonly #asking = new Set<Avatar>();

  constructor(shard: ShardState) {
    this.#shard = shard;
  }

  receive(route: ProxyRoute, packed: Uint8Array): void {
    for (const input = new PackedReader(packed); input.next(); ) {
      const avatar = route.sessions.get(input.session);
      if (input.kind === InputKind.viewers) this.#shard.carriers.askViewers(route, input);
      else if (!avatar) this.forward(route, input.session, input.item());
      else if (avatar.insertion === input.insertion) this.#order(avatar, avatar.hosting as Hosting, input);
    }
  }

  forward(route: ProxyRoute, session: number, inputs: Uint8Array): void {
    const forward = route.forwards.get(session);
    if (!forward?.to.linked) return;
    forward.to.outbox.forwarded.push({ proxy: route.id, inputs });
    this.#shard.lastHandoverMs = this.#shard.nowMs;
  }

  /** Has the proxy insert again those whose missing inputs will not come. */
  expire(): void {
    for (const [avatar, sinceMs] of this.#gaps) {
      const waiting = avatar.hosting?.earlyInputs?.size ?? 0;
      // Missing inputs can only come by way of the last host.
      const mayCome =
        avatar.hosting?.cameFrom?.linked !== false && this.#shard.nowMs - sinceMs < this.#shard.patienceMs;
      if (waiting > 0 && waiting < MAX_EARLY_INPUTS && mayCome) continue;
      if (waiting > 0) this.#shard.routes.beginFrame(avatar.slot, FrameKind.lost, 0);
      this.#gaps.delete(avatar);
    }
  }

  ask(avatar: Avatar, ref: string): void {
    const hosting = avatar.hosting as Hosting;
    hosting.asks ??= [];
    hosting.asks.push(ref);
    this.#asking.add(avatar);
  }

  /** Answers `neighbors` requests. Right after the updates, a view here is the one that its client has. */
  answerAsks(): void {
    const { views, lens, routes } = this.#shard;
    for (const avatar of this.#asking) {
      if (!avatar.hosting?.asks) continue;
      const neighbors = views.of(avatar).map((other) => lens.neighbor(other));
      for (const ref of avatar.hosting.asks)
        routes.sendFrame(avatar, FrameKind.reply, neighborsRecord(parseRef(ref), neighbors));
      avatar.hosting.asks = undefined;
    }
    this.#asking.clear();
  }

  #order(avatar: Avatar, hosting: Hosting, input: PackedReader): void {
    if (input.sequence <= hosting.lastInput) return;
    if (input.sequence > hosting.lastInput + 1) {
      if (!hosting.earlyInputs || !this.#gaps.has(avatar)) this.#gaps.set(avatar, this.#shard.nowMs);
      hosting.earlyInputs ??= new Map();
      if (hosting.earlyInputs.size < MAX_EARLY_INPUTS) hosting.earlyInputs.set(input.sequence, input.item());
      return;
    }
    this.#apply(avatar, hosting, input);
    while (hosting.earlyInputs && avatar.hosting) {
      const next = hosting.earlyInputs.get(hosting.lastInput + 1);
      if (!next) return;
      hosting.earlyInputs.delete(hosting.lastInput + 1);
      if (hosting.earlyInputs.size === 0) hosting.earlyInputs = undefined;
      const held = new PackedReader(next);
      held.next();
      this.#apply(avatar, hosting, held);
    }
  }

  #apply(avatar: Avatar, hosting: Hosting, input: PackedReader): void {
    const shard = this.#shard;
    hosting.lastInput = input.sequence;
    switch (input.kind) {
      case InputKind.move: {
        const fields = readPose(input, pose);
        shard.table.move(avatar.slot, pose, fields);
        shard.movers.push(avatar);
        hosting.corrections = 0;
        break;
      }
      case InputKind.state:
        shard.table.setState(avatar, input.payload());
        break;
      case InputKind.send:
      case InputKind.broadcast:
      case InputKind.sendToListed:
        sendMail(shard, avatar, input);
        break;
      case InputKind.neighbors:
        this.ask(avatar, input.text());
        break;
      case InputKind.view:
        shard.carriers.askView(avatar);
        break;
      case InputKind.leave:
        shard.routes.beginFrame(avatar.slot, FrameKind.left, 0);
        shard.outBorder.bury(avatar);
        break;
      case InputKind.reset:
        hosting.reset = true;
        shard.table.needsCatchUp[avatar.slot] = 1;
        shard.table.mark(avatar.slot, Change.epoch);
        break;
    }
  }
}
