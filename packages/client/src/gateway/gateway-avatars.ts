import { CloseCode, checkGroups, checkId, checkState, type Position, type ServerMessage } from '@kiwano/protocol';
import { checked, checkedPose, checkedSpace, checkedStanding, snapshot } from '../arguments.ts';
import type { Emitter } from '../emitter.ts';
import { KiwanoError } from '../error.ts';
import { serverError } from '../join.ts';
import { letterOf } from '../news.ts';
import { isErrorEvent } from '../requests.ts';
import { retryDelayMs } from '../retry.ts';
import { checkedFields } from './arguments.ts';
import { JoinQueue } from './join-queue.ts';
import { type AvatarOwner, NumberedAvatar } from './numbered-avatar.ts';
import type { Outgoing } from './outgoing.ts';
import type { Gateway, GatewayEvents } from './types.ts';

type Events = GatewayEvents<unknown, unknown, Position>;

/** A gateway's avatars, from one connection to the next, and all that the server says of them. */
export class GatewayAvatars implements AvatarOwner {
  readonly #outgoing: Outgoing;
  readonly #events: Emitter<Events>;
  readonly #joins: JoinQueue;
  /** Numbers are not used again, so a late message cannot reach a newcomer. */
  readonly #avatars = new Map<number | undefined, NumberedAvatar>();
  #lastNumber = 0;
  /** Present from a new connection until all avatars are back. */
  #return: { resumed: boolean } | undefined;

  constructor(outgoing: Outgoing, events: Emitter<Events>) {
    this.#outgoing = outgoing;
    this.#events = events;
    this.#joins = new JoinQueue(outgoing);
  }

  get size(): number {
    return this.#avatars.size;
  }

  join(options: Parameters<Gateway<unknown, unknown, Position>['join']>[0], closed: boolean): Promise<NumberedAvatar> {
    return new Promise((resolve, reject) => {
      const pose = checkedPose(options, this.#outgoing.limits);
      const id = checked('id', options.id, checkId);
      const state = snapshot(checked('state', options.state ?? null, checkState, this.#outgoing.limits));
      const groups = options.groups === undefined ? undefined : [...checked('groups', options.groups, checkGroups)];
      const fields = options.fields === undefined ? undefined : checkedFields(options.fields, this.#outgoing.limits);
      const space = checkedSpace(options.space);
      const standing = { ...checkedStanding(options), groups, fields };
      if (closed) throw new KiwanoError('closed', 'the gateway is closed');
      const number = ++this.#lastNumber;
      const avatar = new NumberedAvatar(number, { id, space, pose, state, standing }, this.#outgoing, this);
      avatar.arrival = { resolve, reject };
      this.#avatars.set(number, avatar);
      this.#joins.add(avatar);
    });
  }

  named(numbers: number[] = []): NumberedAvatar[] {
    return numbers.flatMap((number) => this.#avatars.get(number) ?? []);
  }

  forget({ number }: NumberedAvatar): void {
    this.#avatars.delete(number);
  }

  tell(avatar: NumberedAvatar, name: Parameters<AvatarOwner['tell']>[1], payload: object): void {
    this.#events.emit(name, { ...payload, avatar } as never);
  }

  /** The connection is over. */
  detach(): void {
    this.#return = undefined;
    this.#joins.stop();
    for (const avatar of this.#avatars.values()) avatar.detach();
  }

  /** Takes them up on a new connection. */
  resume(): void {
    this.#return = { resumed: true };
    this.#joins.restart(this.#avatars.values());
    this.#noteReturn();
  }

  end(error: KiwanoError): void {
    for (const avatar of this.#avatars.values()) avatar.end(error);
  }

  receive(message: ServerMessage<Position>): void {
    const avatar = 'avatar' in message ? this.#avatars.get(message.avatar) : undefined;
    if (message.type === 'message') {
      const to = this.named(message.to);
      if (to.length > 0) this.#events.emit('message', { ...letterOf(message), to });
    } else if (message.type === 'presence') {
      avatar?.subscriptions?.receive(message);
    } else if (message.type === 'error') {
      this.#refused(message, avatar);
    } else if (message.type === 'joined' && avatar) {
      if (this.#return && avatar.resume && !message.resumed) this.#return.resumed = false;
      this.#joins.answered(avatar);
      avatar.joined(message);
    } else if (message.type === 'removed' && avatar) {
      this.#joins.answered(avatar);
      avatar.end(new KiwanoError(message.code === CloseCode.banned ? 'banned' : 'closed', message.reason));
      if (!avatar.arrival && !avatar.leaving)
        this.#events.emit('remove', { avatar, code: message.code, reason: message.reason });
    } else if (message.type === 'teleport' && avatar) {
      const { type: _, avatar: __, ...destination } = message;
      const { space, seq: _seq, ...pose } = destination;
      avatar.ownPosition.teleported(pose, space);
      this.#events.emit('teleport', { ...destination, avatar });
    } else if (message.type === 'self' && avatar) {
      this.tell(avatar, 'self', avatar.ownFields.apply(message, avatar.ownPosition));
    } else if (message.type.startsWith('arbiter.')) avatar?.dutyClient.receive(message);
    else if ('ref' in message) this.#outgoing.settle(message.ref, message);
    this.#noteReturn();
  }

  #refused(refusal: Extract<ServerMessage<Position>, { type: 'error' }>, avatar: NumberedAvatar | undefined): void {
    const { code, ref, retryAfterMs } = refusal;
    const error = serverError(avatar ? { ...refusal, message: `${avatar.id}: ${refusal.message}` } : refusal);
    if (avatar && this.#joins.answered(avatar)) {
      if (avatar.arrival) {
        avatar.end(error);
        return;
      }
      avatar.ownPosition.fallBack(error);
      this.#joins.retry(avatar, retryDelayMs(1, retryAfterMs ?? 1000, Math.random()));
    }
    // Of the messages without a ref, only a state can be over the rate.
    if (code === 'rate_limited' && ref === undefined) avatar?.ownState.retry(retryAfterMs ?? 0);
    avatar?.ownPosition.correct(error.position);
    const request = this.#outgoing.settle(ref, error);
    // A move may cross the news that its avatar is gone.
    if (isErrorEvent(error, request) && (avatar || refusal.avatar === undefined))
      this.#events.emit('error', Object.assign(error, { avatarId: avatar?.id }));
  }

  #noteReturn(): void {
    const event = this.#return;
    if (!event || !this.#joins.done) return;
    this.#return = undefined;
    this.#events.emit('reconnect', event);
  }
}
