import { mayName, type Pass } from '@kiwano/auth/claims';
import {
  type Area,
  type ClientMessage,
  CloseCode,
  DEFAULT_SPACE,
  type Ref,
  type Refusal,
  replyRecord,
} from '@kiwano/protocol';
import {
  askedInWelcome,
  type ClientLink,
  Conversation,
  NOT_YOUR_SPACE,
  type Outlet,
  type ProxyContext,
  pipeline,
} from '@kiwano/proxy-core';
import type { Timer } from '@kiwano/runtime/pure';
import type { Camera, CameraTerms } from './camera.ts';
import { CameraDeparture } from './camera-departure.ts';

const NO_AVATAR: Refusal = { code: 'not_joined', message: 'a camera has no avatar' };
const IS_CAMERA: Refusal = { code: 'already_joined', message: 'this connection is a camera' };
const FULL: Refusal = { code: 'overloaded', message: 'this proxy has reached --max-cameras', retryAfterMs: 1000 };

type WatchMessage = Extract<ClientMessage, { type: 'watch' }>;
export type CameraConnectionParts = Pick<
  ProxyContext,
  'id' | 'settings' | 'clock' | 'counts' | 'tokens' | 'requests' | 'world'
>;

interface CameraSet {
  readonly size: number;
  add(outlet: Outlet, area: Area, terms: CameraTerms): Camera;
  remove(camera: Camera): void;
}

/** The conversation on a connection that has asked to be a camera. Another feature may take each accepted `watch` too. */
export class CameraConnection extends Conversation {
  readonly #parts: CameraConnectionParts;
  readonly #cameras: CameraSet;
  readonly #outlet: Outlet;
  readonly #departure: CameraDeparture | undefined;
  /** Present while a camera that comes from another proxy waits for its switch. */
  #standby: { watch: WatchMessage; timer: Timer } | undefined;
  #camera: Camera | undefined;
  #pass: Pass | undefined;
  /** What came before the welcome. */
  readonly #pipelined: ClientMessage[] = [];
  #bytesWhileBehind = 0;
  #ended = false;

  constructor(parts: CameraConnectionParts, cameras: CameraSet, { outlet, limiter }: ClientLink, watch: WatchMessage) {
    super(parts.counts, limiter);
    this.#parts = parts;
    this.#cameras = cameras;
    this.#outlet = outlet;
    outlet.times = watch.times;
    outlet.differences = watch.differences;
    if (watch.relocatable) this.#departure = new CameraDeparture((step) => this.reply(replyRecord(step)));
    if (watch.standby) this.#standBy(watch);
    else void this.#open(watch);
  }

  override get relocatable(): boolean {
    return this.#departure !== undefined;
  }

  override askToMove(): boolean {
    return !this.#ended && !!this.#departure && (!this.#camera || this.#departure.ask());
  }

  override get space(): string {
    return this.#camera?.space ?? DEFAULT_SPACE;
  }

  handle(message: ClientMessage): void {
    const standby = this.#standby;
    if (standby && message.type === 'relocate' && message.step === 'switch') {
      this.#standby = undefined;
      standby.timer.cancel();
      return void this.#open(standby.watch);
    }
    const refusal = this.#camera ? this.#act(this.#camera, message) : pipeline(this.#pipelined, message);
    if (refusal) this.refuse(refusal, message.ref);
  }

  /** One update of any size may be ahead of it, so being behind is no reason to close at once. */
  reply(record: Uint8Array): void {
    const { maxQueuedBytes } = this.#parts.settings;
    if (this.#outlet.queuedBytes <= maxQueuedBytes) this.#bytesWhileBehind = 0;
    else this.#bytesWhileBehind += record.length;
    if (this.#bytesWhileBehind <= maxQueuedBytes) this.#outlet.write(record);
    else this.#outlet.close(CloseCode.tooSlow, 'the client does not read its replies');
  }

  override offer(record: Uint8Array): void {
    if (this.#outlet.queuedBytes <= this.#parts.settings.maxQueuedBytes) this.#outlet.write(record);
  }

  end(): void {
    this.#ended = true;
    this.#standby?.timer.cancel();
    if (this.#camera) this.#cameras.remove(this.#camera);
  }

  #standBy(watch: WatchMessage): void {
    const { id, settings, clock } = this.#parts;
    const close = (): void => this.#outlet.close(CloseCode.joinTimeout, 'the relocation took too long');
    this.#standby = { watch, timer: clock.after(settings.joinTimeoutMs, close) };
    this.reply(replyRecord({ type: 'relocate', step: 'ready', proxy: id }));
  }

  async #open(watch: WatchMessage): Promise<void> {
    const { tokens, settings, clock, requests, world } = this.#parts;
    const { ref } = watch;
    const verdict = await tokens.check(watch.token);
    if (this.#ended) return;
    if ('refused' in verdict) this.#outlet.close(CloseCode.unauthorized, verdict.refused);
    else if ('unavailable' in verdict) this.#turnAway({ ...FULL, message: verdict.unavailable }, ref);
    else if (!verdict.pass?.grants.includes('spectator'))
      this.#outlet.close(CloseCode.unauthorized, 'a camera needs a token with the spectator grant, or the API key');
    else if (!mayName(verdict.pass, watch.space ?? DEFAULT_SPACE))
      this.#turnAway(NOT_YOUR_SPACE, ref, CloseCode.unauthorized);
    else if (this.#cameras.size >= settings.maxCameras) this.#turnAway(FULL, ref);
    else {
      const space = watch.space ?? verdict.pass.space ?? DEFAULT_SPACE;
      this.#pass = verdict.pass;
      this.#watchIn(space, watch.area);
      this.#outlet.write(
        replyRecord({
          type: 'welcome',
          ref,
          id: '',
          resume: '',
          resumed: false,
          space,
          world: world(),
          ...askedInWelcome(this.#outlet, clock),
        }),
      );
      requests.delegate(this, watch, null);
      for (const message of this.#pipelined.splice(0)) if (!this.#ended) this.handle(message);
    }
  }

  /** The view starts again, with a reset. */
  #watchIn(space: string, area: Area): void {
    const old = this.#camera;
    const { id, groups } = this.#pass as Pass;
    const viewer = id === undefined ? undefined : { id, groups: [...groups] };
    if (old) this.#cameras.remove(old);
    this.#camera = this.#cameras.add(this.#outlet, area, { space, viewer, toldRank: old?.toldRank });
  }

  /** After `joinTimeout` a client asks the allocator again, which may name another proxy. */
  #turnAway(refusal: Refusal, ref: Ref | undefined, code: number = CloseCode.joinTimeout): void {
    this.refuse(refusal, ref);
    this.#outlet.close(code, refusal.message);
  }

  #vetSpace(space: string): Refusal | undefined {
    return mayName(this.#pass, space) ? undefined : NOT_YOUR_SPACE;
  }

  #act(camera: Camera, message: ClientMessage): Refusal | undefined {
    const { requests } = this.#parts;
    switch (message.type) {
      case 'watch': {
        const { area, space = camera.space } = message;
        const refusal = this.limiter.spend(0) ?? this.#vetSpace(space);
        if (refusal) return refusal;
        if (space === camera.space) camera.move(area);
        else this.#watchIn(space, area);
        // Only the first `watch` says whether actors are shown.
        return requests.delegate(this, { ...message, actors: false }, null) ?? this.acknowledge(message.ref);
      }
      case 'density':
        return this.#vetSpace(message.space ?? camera.space) ?? requests.delegate(this, message);
      case 'relocate':
        return this.#departure?.hear(message);
      case 'ping':
        return this.limiter.spend(0) ?? this.acknowledge(message.ref);
      case 'join':
      case 'gateway':
        return IS_CAMERA;
      default:
        return NO_AVATAR;
    }
  }
}
