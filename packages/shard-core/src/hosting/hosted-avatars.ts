import { ByteWriter, poseFields } from '@kiwano/protocol';
import { type AvatarRecord, FrameKind, type Traits, writeHeader, writePose } from '@kiwano/rpc/messages';
import { invariant } from '@kiwano/runtime/pure';
import type { Avatar, Hosting } from '../table/avatar.ts';
import { type AvatarTable, HOSTED, NOBODY } from '../table/avatar-table.ts';
import { compareEpochs } from '../table/epoch.ts';
import type { ShardTime } from '../time.ts';
import type { ProxyRoutes } from './proxy-routes.ts';
import type { Relay } from './relay.ts';

interface Parts {
  id: string;
  time: ShardTime;
  table: AvatarTable;
  routes: ProxyRoutes;
  relay: Relay;
}

/** Starts and ends the hosting of avatars. Of two claims to an avatar, the higher epoch wins. */
export class HostedAvatars {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Hosts an avatar that is owed a reset, unless a higher epoch of it is known. */
  start(record: AvatarRecord, lastInput: number): Avatar | undefined {
    const { id, time, table, routes } = this.#parts;
    const route = routes.expect(record.proxy);
    const known = table.get(record.id);
    const order = known ? compareEpochs(record, known) : 1;
    if (known && (order < 0 || (order === 0 && known.hosting))) {
      if (known.connection > record.connection) {
        writeHeader(route.frames, record.session, 0, 0, FrameKind.replaced, 0);
        this.sendResumeState(record, known);
      }
      return undefined;
    }
    if (known?.hosting) this.yieldTo(known, record);

    const avatar = table.put({ ...record, host: id });
    const { slot } = avatar;
    table.stopFollowing(avatar);
    avatar.hosting = {
      earlyInputs: undefined,
      inherited: undefined,
      reset: true,
      asks: undefined,
      mailMarks: undefined,
      arrivedMs: time.nowMs,
      cameFrom: undefined,
      attributes: record.hostAttributes === undefined ? undefined : JSON.parse(record.hostAttributes),
    };
    if (avatar.hosting.attributes) table.withHostAttributes.add(avatar);
    route.sessions.set(avatar.session, avatar);
    route.forwards.delete(avatar.session);
    table.setOwner(slot, HOSTED);
    table.timed[slot] = Number(record.timed ?? false);
    table.differences[slot] = Number(record.differences ?? false);
    if (record.differences) table.anyDifferences = true;
    table.route[slot] = route.index;
    table.session[slot] = avatar.session;
    table.sink[slot] = avatar.sink ?? 0;
    table.insertion[slot] = avatar.insertion;
    table.lastInput[slot] = lastInput;
    table.lastFrame[slot] = table.hasEarlyInputs[slot] = table.corrections[slot] = table.squaredStep[slot] = 0;
    table.viewLength[slot] = 0;
    table.needsCatchUp[slot] = 1;
    return avatar;
  }

  setTraits(avatar: Avatar, traits: Traits): void {
    const { table } = this.#parts;
    const hosting = avatar.hosting as Hosting;
    table.setTraits(avatar, traits);
    hosting.attributes = traits.hostAttributes === undefined ? undefined : JSON.parse(traits.hostAttributes);
    if (hosting.attributes) table.withHostAttributes.add(avatar);
    else table.withHostAttributes.delete(avatar);
  }

  /** The caller says what becomes of the avatar. */
  stop(avatar: Avatar): void {
    const { table, routes } = this.#parts;
    invariant(avatar.hosting, 'only a hosted avatar stops being hosted');
    routes.of(avatar.slot).sessions.delete(avatar.session);
    avatar.hosting = undefined;
    table.withHostAttributes.delete(avatar);
    if (avatar.sink) table.sinkLostAvatar = true;
    table.setOwner(avatar.slot, NOBODY);
  }

  /** Stops hosting an avatar of which there is a higher epoch. */
  yieldTo(avatar: Avatar, newer: AvatarRecord): void {
    if (newer.connection > avatar.connection) {
      this.#parts.routes.beginFrame(avatar.slot, FrameKind.replaced, 0);
      this.sendResumeState(avatar, newer);
    }
    this.stop(avatar);
  }

  /**
   * Tells the newer connection's proxy what a resume may have left out. Its host may never have known the avatar, and the
   * proxy must know all of it, to insert it again if that host is lost.
   */
  sendResumeState(old: AvatarRecord | Avatar, newer: AvatarRecord | Avatar): void {
    const [frames, payload] = [new ByteWriter(), new ByteWriter()];
    writePose(payload, poseFields(old.z, old.heading), old);
    payload.raw(old.state);
    writeHeader(frames, newer.session, 0, 0, FrameKind.kept, payload.length);
    frames.raw(payload.view());
    this.#parts.relay.send(newer.proxy, { frames: frames.view() }, newer.host);
  }
}
