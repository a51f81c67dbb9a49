import {
  type ClientMessage,
  CloseCode,
  type GatewayMessage,
  type GatewayMove,
  parseGatewayMessage,
  type Refusal,
  replyRecord,
} from '@kiwano/protocol';
import {
  askedInWelcome,
  type ClientLink,
  Conversation,
  type ProxyContext,
  RateLimiter,
  timeRecord,
} from '@kiwano/proxy-core';
import { GatewayAvatars, type GatewayParts } from './gateway-avatars.ts';
import { GatewayView } from './gateway-view.ts';
import type { Gateways } from './gateways.ts';
import { Outbox } from './outbox.ts';

/** With so many joins at the registry, the socket rests, and further ones wait in the sender's buffers. */
const MAX_JOINING = 256;
const JOIN_PAUSE_MS = 20;

const NOT_WELCOMED: Refusal = { code: 'not_joined', message: 'wait for the welcome' };
const NO_SUCH_AVATAR: Refusal = { code: 'not_joined', message: 'no avatar has this number: join, and wait for joined' };

type Greeting = Extract<ClientMessage, { type: 'gateway' }>;
type Parts = GatewayParts & Pick<ProxyContext, 'limits' | 'tokens' | 'requests' | 'serverFields' | 'world'>;

/** The conversation on a trusted connection that carries many avatars. */
export class GatewayConnection extends Conversation {
  readonly #parts: Parts;
  readonly #link: ClientLink;
  readonly #outbox: Outbox;
  /** Present from the welcome on. */
  #avatars: GatewayAvatars | undefined;
  #ended = false;
  /** Whether the game's rules are to apply to its avatars. */
  readonly #rules: boolean | undefined;

  constructor(parts: Parts, gateways: Gateways, link: ClientLink, greeting: Greeting) {
    super(parts.counts, new RateLimiter(parts.settings, parts.clock));
    this.#parts = parts;
    this.#link = link;
    this.#rules = greeting.rules;
    link.outlet.times = greeting.times;
    link.outlet.differences = greeting.differences;
    this.#outbox = new Outbox(link.outlet, parts.settings.maxGatewayQueuedBytes, parts.clock);
    void this.#open(gateways, greeting);
  }

  override receive(data: Uint8Array, binary: boolean): void {
    const parsed = parseGatewayMessage(data, binary, this.#parts.limits);
    if ('problem' in parsed)
      this.refuse({ avatar: parsed.avatar, code: 'bad_message', message: parsed.problem }, parsed.ref);
    else this.handle(parsed.message);
  }

  handle(given: ClientMessage | GatewayMessage): void {
    const message = given as GatewayMessage;
    const refusal = this.#avatars ? this.#act(this.#avatars, message) : NOT_WELCOMED;
    if (refusal) this.refuse({ avatar: 'avatar' in message ? message.avatar : undefined, ...refusal }, message.ref);
  }

  reply(record: Uint8Array): void {
    this.#outbox.add(record);
  }

  override offer(record: Uint8Array): void {
    const { outlet } = this.#link;
    if (outlet.queuedBytes <= this.#parts.settings.maxQueuedBytes) outlet.write(record);
  }

  end(final: boolean): void {
    this.#ended = true;
    this.#avatars?.end(final);
  }

  async #open(gateways: Gateways, { token, resuming = 0, ref }: Greeting): Promise<void> {
    const { tokens, settings, world, clock } = this.#parts;
    const { outlet } = this.#link;
    const verdict = await tokens.check(token);
    if (this.#ended) return;
    if ('unavailable' in verdict) outlet.close(CloseCode.joinTimeout, verdict.unavailable);
    else if ('refused' in verdict) outlet.close(CloseCode.unauthorized, verdict.refused);
    else if (!verdict.pass?.grants.includes('gateway'))
      outlet.close(CloseCode.unauthorized, 'a gateway needs a token with the gateway grant, or the API key');
    else {
      const view = new GatewayView(this.#parts, outlet, this.#outbox, resuming);
      this.#avatars = new GatewayAvatars(this.#parts, gateways, verdict.pass, view, this.#outbox, this);
      this.#link.trust();
      const { maxGatewayAvatars } = settings;
      this.reply(
        replyRecord({
          type: 'welcome',
          ref,
          id: '',
          resume: '',
          resumed: false,
          world: { ...world(), maxGatewayAvatars },
          ...askedInWelcome(outlet, clock),
        }),
      );
    }
  }

  #act(avatars: GatewayAvatars, message: GatewayMessage): Refusal | undefined {
    const { requests, clock } = this.#parts;
    const { ref } = message;
    switch (message.type) {
      case 'ping':
        if (!this.#link.outlet.times || ref === undefined) return this.acknowledge(ref);
        this.reply(timeRecord(ref, clock));
        return undefined;
      case 'moves':
        return this.#move(avatars, message.moves) ?? this.acknowledge(ref);
      case 'viewers':
        return this.limiter.spend(0) ?? avatars.askViewers(message.id, ref);
      case 'join':
        if (avatars.joining >= MAX_JOINING) this.#link.pause(JOIN_PAUSE_MS);
        return avatars.join({ ...message, rules: this.#rules });
    }
    if (!('avatar' in message) || message.avatar === undefined)
      return requests.delegate(this, message as ClientMessage);

    const avatar = avatars.find(message.avatar);
    if (!avatar?.player) return NO_SUCH_AVATAR;
    if (message.type === 'leave') return avatars.leave(avatar) ?? this.acknowledge(ref);
    if (message.type === 'view') return avatar.player.limiter.spend(0) ?? avatar.askView(ref);
    if (message.type !== 'patch') return requests.play(avatar.player, message);
    const { player } = avatar;
    void this.#parts.serverFields
      .change(player, message.fields)
      .then((refusal) => (refusal ? player.refuse(refusal, ref) : player.acknowledge(ref)));
    return undefined;
  }

  /** Each move stands alone: one that is refused does not hold up the others. Of unknown avatars, the first is told. */
  #move(avatars: GatewayAvatars, moves: GatewayMove[]): undefined {
    let unknown = 0;
    for (const { avatar, x, y, z, heading, time, jump } of moves) {
      const player = avatars.find(avatar)?.player;
      const refusal = player
        ? this.#parts.requests.play(player, { type: 'move', x, y, z, heading, time, jump })
        : NO_SUCH_AVATAR;
      if (refusal && (refusal !== NO_SUCH_AVATAR || unknown++ === 0)) this.refuse({ avatar, ...refusal });
    }
  }
}
