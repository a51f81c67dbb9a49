import { type ClientMessage, CloseCode, type Ref, type Refusal, replyRecord } from '@kiwano/protocol';
import type { Camera, Onlooker, Outlet } from '@kiwano/relay';
import type { Allowance } from '../allowance.ts';
import { pipeline } from '../pipeline.ts';
import type { Venue } from '../venue.ts';
import { ActorWatch } from './actors.ts';
import { askDensity, trustedOnlooker } from './density.ts';

const NO_AVATAR: Refusal = { code: 'not_joined', message: 'a camera has no avatar' };
const IS_CAMERA: Refusal = { code: 'already_joined', message: 'this connection is a camera' };
const FULL: Refusal = { code: 'overloaded', message: 'this proxy has reached --max-cameras', retryAfterMs: 1000 };

type Watch = Extract<ClientMessage, { type: 'watch' }>;

/** The conversation on a connection that has asked to be a camera. */
export class Spectator {
  readonly #venue: Venue;
  readonly #outlet: Outlet;
  readonly #allowance: Allowance;
  readonly #onlooker: Onlooker;
  #camera: Camera | undefined;
  #actors: ActorWatch | undefined;
  /** What came before the welcome. */
  readonly #pipelined: ClientMessage[] = [];
  #bytesWhileBehind = 0;
  #ended = false;

  constructor(venue: Venue, outlet: Outlet, allowance: Allowance, watch: Watch) {
    this.#venue = venue;
    this.#outlet = outlet;
    this.#allowance = allowance;
    this.#onlooker = trustedOnlooker(venue, outlet);
    void this.#open(watch);
  }

  handle(message: ClientMessage): void {
    const { ref } = message;
    const refusal = this.#camera ? this.#act(this.#camera, message) : pipeline(this.#pipelined, message);
    if (refusal) this.refuse(refusal, ref);
    else if (this.#camera && ref !== undefined) this.#reply(replyRecord({ type: 'ack', ref }));
  }

  refuse(refusal: Refusal, ref?: Ref): void {
    this.#venue.metrics.refusals.inc({ code: refusal.code });
    this.#reply(replyRecord({ type: 'error', ref, ...refusal }));
  }

  end(): void {
    this.#ended = true;
    this.#actors?.end();
    this.#venue.lookout.farCrowd.end(this.#onlooker);
    if (this.#camera) this.#venue.lookout.removeCamera(this.#camera);
  }

  async #open({ token, area, actors, ref }: Watch): Promise<void> {
    const { tokens, settings, lookout } = this.#venue;
    const verdict = await tokens.check(token);
    if (this.#ended) return;
    if ('refused' in verdict) this.#outlet.close(CloseCode.unauthorized, verdict.refused);
    else if ('unavailable' in verdict) this.#turnAway({ ...FULL, message: verdict.unavailable }, ref);
    else if (!verdict.pass?.grants.includes('spectator'))
      this.#outlet.close(CloseCode.unauthorized, 'a camera needs a token with the spectator grant, or the API key');
    else if (lookout.cameras.size >= settings.maxCameras) this.#turnAway(FULL, ref);
    else {
      this.#camera = lookout.addCamera(this.#outlet, area);
      const world = this.#venue.world();
      this.#outlet.write(replyRecord({ type: 'welcome', ref, id: '', resume: '', resumed: false, world }));
      if (actors) this.#actors = new ActorWatch(this.#venue, this.#onlooker, area);
      for (const message of this.#pipelined.splice(0)) if (!this.#ended) this.handle(message);
    }
  }

  /** The allocator may name another proxy next time. */
  #turnAway(refusal: Refusal, ref: Ref | undefined): void {
    this.refuse(refusal, ref);
    this.#outlet.close(CloseCode.joinTimeout, refusal.message);
  }

  #act(camera: Camera, message: ClientMessage): Refusal | undefined {
    switch (message.type) {
      case 'watch': {
        const refusal = this.#allowance.spend(0);
        if (refusal) return refusal;
        camera.move(message.area);
        if (this.#actors) this.#actors.area = message.area;
        return undefined;
      }
      case 'density':
        return askDensity(this.#venue, this.#onlooker, this.#allowance, message.area);
      case 'ping':
        return this.#allowance.spend(0);
      case 'join':
      case 'gateway':
        return IS_CAMERA;
      default:
        return NO_AVATAR;
    }
  }

  /** One update of any size may be ahead of it, so being behind is no reason to close at once. */
  #reply(record: Uint8Array): void {
    const { maxQueuedBytes } = this.#venue.settings;
    if (this.#outlet.queuedBytes <= maxQueuedBytes) this.#bytesWhileBehind = 0;
    else this.#bytesWhileBehind += record.length;
    if (this.#bytesWhileBehind <= maxQueuedBytes) this.#outlet.write(record);
    else this.#outlet.close(CloseCode.tooSlow, 'the client does not read its replies');
  }
}
