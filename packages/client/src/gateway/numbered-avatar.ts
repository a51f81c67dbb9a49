import {
  type ClientMessage,
  checkState,
  type GatewayMessage,
  type GatewayMove,
  type Position,
  type Ref,
  type ServerMessage,
} from '@kiwano/protocol';
import { Appearance } from '../appearance.ts';
import { checked, checkedPose, checkedSend, type Standing, snapshot } from '../arguments.ts';
import { Duties } from '../duties.ts';
import type { Duty, DutyEvents, DutyOptions } from '../duty-types.ts';
import { KiwanoError } from '../error.ts';
import { LEAVE_TIMEOUT_MS } from '../farewell.ts';
import { deleteObject, putObject, type Writer } from '../object-writes.ts';
import { Presence } from '../presence.ts';
import type { GivenPose, ObjectPut, Pose, SendOptions } from '../types.ts';
import type { Outgoing } from './outgoing.ts';
import type { GatewayAvatar } from './types.ts';

type GroupedStanding = Standing & { groups: string[] | undefined };

/** What it needs of its gateway. */
export interface Carrier {
  forget(avatar: CarriedAvatar): void;
  tell(avatar: CarriedAvatar, name: 'presence' | keyof DutyEvents, payload: object): void;
}

/** The `GatewayAvatar` that `join` returns. */
export class CarriedAvatar implements GatewayAvatar<unknown, unknown, Position> {
  /** Keeps Vue from wrapping it in a `Proxy`, behind which private fields throw. */
  readonly __v_skip = true;
  readonly id: string;
  readonly number: number;
  readonly appearance: Appearance;
  readonly standing: GroupedStanding;
  /** Made when it is first needed, as few of a gateway's avatars ask. */
  subscriptions: Presence | undefined;
  /** Whether the present connection has it. */
  seated = false;
  resume: string | undefined;
  /** Settles the first join. */
  arrival: { resolve(avatar: CarriedAvatar): void; reject(error: KiwanoError): void } | undefined;
  readonly #outgoing: Outgoing;
  readonly #carrier: Carrier;
  #office: Duties | undefined;
  /** The refs of its requests that wait for an answer. Made when it is first needed. */
  #unanswered: Set<Ref> | undefined;
  #gone = false;
  #left: Promise<void> | undefined;

  constructor(
    number: number,
    start: { id: string; pose: Pose<Position>; state: unknown; standing: GroupedStanding },
    outgoing: Outgoing,
    carrier: Carrier,
  ) {
    this.id = start.id;
    this.number = number;
    this.#outgoing = outgoing;
    this.#carrier = carrier;
    this.standing = start.standing;
    this.appearance = new Appearance(start.pose, start.state, (message) => this.#show(message));
  }

  get leaving(): boolean {
    return this.#left !== undefined;
  }

  /** Made when it is first needed. */
  get office(): Duties {
    this.#office ??= new Duties({
      ...this.#writer(),
      id: this.id,
      ask: (message) => this.#request<'ack'>({ ...message, avatar: this.number }),
      emit: (name, payload) => this.#carrier.tell(this, name, payload),
    });
    return this.#office;
  }

  get duties(): ReadonlyMap<string, Duty> {
    return this.office.byId;
  }

  requestArbiter(others: readonly string[], options?: DutyOptions): Promise<Duty> {
    return this.office.request(others, options);
  }

  move(pose: GivenPose<Position>): void {
    this.appearance.move(checkedPose(pose, this.#outgoing.limits));
  }

  setState(state: unknown): void {
    this.appearance.setState(snapshot(checked('state', state, checkState, this.#outgoing.limits)));
  }

  send(data: unknown, options: SendOptions<Position> = {}): Promise<void> {
    const message = { ...checkedSend(data, options, this.#outgoing.limits), avatar: this.number };
    const reply = this.#request(message).then(() => {});
    // Marks a rejection as handled for those who ignore the promise.
    reply.catch(() => {});
    return reply;
  }

  presence(group: string): Promise<ReadonlySet<string>> {
    if (this.#gone) return Promise.reject(new KiwanoError('closed', 'the avatar is no longer in the world'));
    this.subscriptions ??= new Presence(
      (message) => this.#request({ ...message, avatar: this.number } as GatewayMessage<Position>),
      (change) => this.#carrier.tell(this, 'presence', change),
    );
    return this.subscriptions.of(group);
  }

  putObject(object: ObjectPut<unknown, Position>): Promise<number> {
    return putObject(this.#writer(), object);
  }

  deleteObject(object: { id: string; version: number }): Promise<number> {
    return deleteObject(this.#writer(), object);
  }

  async view(): Promise<string[]> {
    return (await this.#request<'view'>({ type: 'view', avatar: this.number })).ids;
  }

  leave(): Promise<void> {
    this.#left ??= this.seated ? this.#sendLeave() : Promise.resolve();
    return this.#left;
  }

  /** One that left while the link was down is taken up only to leave, or it would stay for the grace period. */
  joined(resume: string, resumed: boolean): void {
    if (!resumed) this.#office?.keepOnly([]);
    this.seated = true;
    this.resume = resume;
    this.appearance.catchUp();
    this.arrival?.resolve(this);
    this.arrival = undefined;
    if (this.#left) void this.#sendLeave();
    else this.subscriptions?.renew();
  }

  end(error: KiwanoError): void {
    this.#rejectUnanswered(error);
    this.#withdraw(error);
  }

  #rejectUnanswered(error: KiwanoError): void {
    for (const ref of this.#unanswered ?? []) this.#outgoing.settle(ref, error);
  }

  #withdraw(error: KiwanoError): void {
    this.seated = false;
    this.#gone = true;
    this.appearance.stop();
    this.arrival?.reject(error);
    this.#carrier.forget(this);
    this.subscriptions?.end(error);
    this.#office?.keepOnly([]);
  }

  #writer(): Writer {
    return {
      limits: () => this.#outgoing.limits,
      alive: () => !this.#gone && !this.leaving,
      ask: (message) => this.#request<'ack'>({ ...message, avatar: this.number }),
    };
  }

  /** The server answers nothing more for an avatar once it has read the leave, so earlier requests go first. */
  async #sendLeave(): Promise<void> {
    const error = new KiwanoError('closed', 'the avatar has left');
    this.#withdraw(error);
    if (this.#unanswered?.size) {
      const timer = setTimeout(() => this.#rejectUnanswered(error), LEAVE_TIMEOUT_MS);
      await this.#outgoing.settled(this.#unanswered);
      clearTimeout(timer);
    }
    await this.#outgoing.request({ type: 'leave', avatar: this.number }).catch(() => {});
  }

  #request<Type extends ServerMessage<Position>['type']>(
    message: GatewayMessage<Position>,
  ): Promise<Extract<ServerMessage<Position>, { type: Type }>> {
    this.#unanswered ??= new Set();
    if (this.seated) return this.#outgoing.request<Type>(message, this.#unanswered);
    const why = this.#gone ? 'is no longer in the world' : 'waits to be resumed';
    return Promise.reject(new KiwanoError('closed', `the avatar ${why}`));
  }

  #show(message: ClientMessage<Position>): void {
    if (!this.seated) return;
    if (message.type === 'state') this.#outgoing.send({ ...message, avatar: this.number });
    if (message.type !== 'move') return;
    const avatar = this.number;
    const move: GatewayMove<Position> =
      'x' in message ? { avatar, x: message.x, y: message.y } : { avatar, lat: message.lat, lng: message.lng };
    if (message.z !== undefined) move.z = message.z;
    if (message.heading !== undefined) move.heading = message.heading;
    this.#outgoing.move(move);
  }
}
