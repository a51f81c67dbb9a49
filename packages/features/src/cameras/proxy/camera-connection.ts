import { type Area, type ClientMessage, CloseCode, type Ref, type Refusal, replyRecord } from '@kiwano/protocol';
import { type ClientLink, Conversation, type Outlet, type ProxyContext, pipeline } from '@kiwano/proxy-core';
import type { Camera } from './camera.ts';

const NO_AVATAR: Refusal = { code: 'not_joined', message: 'a camera has no avatar' };
const IS_CAMERA: Refusal = { code: 'already_joined', message: 'this connection is a camera' };
const FULL: Refusal = { code: 'overloaded', message: 'this proxy has reached --max-cameras', retryAfterMs: 1000 };

type WatchMessage = Extract<ClientMessage, { type: 'watch' }>;
export type CameraConnectionParts = Pick<ProxyContext, 'settings' | 'counts' | 'tokens' | 'requests' | 'world'>;

interface CameraSet {
  readonly size: number;
  add(outlet: Outlet, area: Area): Camera;
  remove(camera: Camera): void;
}

/** The conversation on a connection that has asked to be a camera. Another feature may take each accepted `watch` too. */
export class CameraConnection extends Conversation {
  readonly #parts: CameraConnectionParts;
  readonly #cameras: CameraSet;
  readonly #outlet: Outlet;
  #camera: Camera | undefined;
  /** What came before the welcome. */
  readonly #pipelined: ClientMessage[] = [];
  #bytesWhileBehind = 0;
  #ended = false;

  constructor(parts: CameraConnectionParts, cameras: CameraSet, { outlet, limiter }: ClientLink, watch: WatchMessage) {
    super(parts.counts, limiter);
    this.#parts = parts;
    this.#cameras = cameras;
    this.#outlet = outlet;
    void this.#open(watch);
  }

  handle(message: ClientMessage): void {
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
    if (this.#camera) this.#cameras.remove(this.#camera);
  }

  async #open(watch: WatchMessage): Promise<void> {
    const { tokens, settings, requests, world } = this.#parts;
    const { ref } = watch;
    const verdict = await tokens.check(watch.token);
    if (this.#ended) return;
    if ('refused' in verdict) this.#outlet.close(CloseCode.unauthorized, verdict.refused);
    else if ('unavailable' in verdict) this.#turnAway({ ...FULL, message: verdict.unavailable }, ref);
    else if (!verdict.pass?.grants.includes('spectator'))
      this.#outlet.close(CloseCode.unauthorized, 'a camera needs a token with the spectator grant, or the API key');
    else if (this.#cameras.size >= settings.maxCameras) this.#turnAway(FULL, ref);
    else {
      this.#camera = this.#cameras.add(this.#outlet, watch.area);
      this.#outlet.write(replyRecord({ type: 'welcome', ref, id: '', resume: '', resumed: false, world: world() }));
      requests.delegate(this, watch, null);
      for (const message of this.#pipelined.splice(0)) if (!this.#ended) this.handle(message);
    }
  }

  /** The allocator may name another proxy next time. */
  #turnAway(refusal: Refusal, ref: Ref | undefined): void {
    this.refuse(refusal, ref);
    this.#outlet.close(CloseCode.joinTimeout, refusal.message);
  }

  #act(camera: Camera, message: ClientMessage): Refusal | undefined {
    const { requests } = this.#parts;
    switch (message.type) {
      case 'watch': {
        const refusal = this.limiter.spend(0);
        if (refusal) return refusal;
        camera.move(message.area);
        // Only the first `watch` says whether actors are shown.
        return requests.delegate(this, { ...message, actors: false }, null) ?? this.acknowledge(message.ref);
      }
      case 'density':
        return requests.delegate(this, message);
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
