import {
  checkData,
  checkState,
  DEFAULT_SPACE,
  type Fields,
  type GatewayMessage,
  type GatewayMove,
  type Position,
  type Ref,
  type ServerMessage,
} from '@kiwano/protocol';
import {
  checked,
  checkedCall,
  checkedDestination,
  checkedPose,
  checkedSend,
  type Standing,
  snapshot,
} from '../arguments.ts';
import { Duties } from '../duties.ts';
import type { Duty, DutyEvents, DutyOptions } from '../duty-types.ts';
import { KiwanoError } from '../error.ts';
import { LEAVE_TIMEOUT_MS } from '../farewell.ts';
import { Inputs } from '../inputs.ts';
import { deleteObject, putObject, type Writer } from '../object-writes.ts';
import { OwnFields } from '../own-fields.ts';
import { OwnPosition } from '../own-position.ts';
import { OwnState } from '../own-state.ts';
import { Presence } from '../presence.ts';
import type { Answered } from '../requests.ts';
import type { GivenPose, MoveOptions, ObjectPut, Pose, SendOptions } from '../types.ts';
import { checkedFields } from './arguments.ts';
import type { Outgoing } from './outgoing.ts';
import type { AvatarFields, GatewayAvatar } from './types.ts';

type GroupedStanding = Standing & { groups: string[] | undefined; fields: Fields | undefined };

/** What it needs of its gateway. */
export interface AvatarOwner {
  forget(avatar: NumberedAvatar): void;
  tell(avatar: NumberedAvatar, name: 'presence' | 'space' | 'self' | keyof DutyEvents, payload: object): void;
}

/** The `GatewayAvatar` that `join` returns. */
export class NumberedAvatar implements GatewayAvatar<unknown, unknown, Position> {
  /** Keeps Vue from wrapping it in a `Proxy`, behind which private fields throw. */
  readonly __v_skip = true;
  readonly id: string;
  readonly number: number;
  readonly ownPosition: OwnPosition;
  readonly ownState: OwnState;
  readonly ownFields = new OwnFields();
  readonly standing: GroupedStanding;
  /** Made when it is first needed, as few of a gateway's avatars ask. */
  subscriptions: Presence | undefined;
  /** Whether the present connection has it. */
  attached = false;
  resume: string | undefined;
  /** Settles the first join. */
  arrival: { resolve(avatar: NumberedAvatar): void; reject(error: KiwanoError): void } | undefined;
  readonly #outgoing: Outgoing;
  readonly #owner: AvatarOwner;
  #duties: Duties | undefined;
  /** The refs of its requests that wait for an answer. Made when it is first needed. */
  #unanswered: Set<Ref> | undefined;
  #inputs: Inputs | undefined;
  #gone = false;
  #left: Promise<void> | undefined;

  constructor(
    number: number,
    start: { id: string; space: string | undefined; pose: Pose<Position>; state: unknown; standing: GroupedStanding },
    outgoing: Outgoing,
    owner: AvatarOwner,
  ) {
    this.id = start.id;
    this.number = number;
    this.#outgoing = outgoing;
    this.#owner = owner;
    this.standing = start.standing;
    this.ownPosition = new OwnPosition(
      { space: start.space ?? DEFAULT_SPACE, pose: start.pose },
      {
        send: (pose, { confirms, jump }) => this.#sendMove(pose, confirms, jump),
        reconnect: () => outgoing.reconnect('the answer to a travel was lost'),
        spaceChanged: (change) => this.arrival ?? owner.tell(this, 'space', change),
      },
    );
    this.ownState = new OwnState(start.state, (message) => {
      if (this.attached) outgoing.send({ ...message, avatar: number });
    });
  }

  get space(): string {
    return this.ownPosition.space;
  }

  get position(): Pose<Position> {
    return this.ownPosition.pose;
  }

  get trusted(): unknown {
    return this.ownFields.trusted;
  }

  get private(): unknown {
    return this.ownFields.private;
  }

  get leaving(): boolean {
    return this.#left !== undefined;
  }

  /** Made when it is first needed. */
  get dutyClient(): Duties {
    this.#duties ??= new Duties({
      ...this.#writer(),
      id: this.id,
      ask: (message) => this.#request<'ack'>({ ...message, avatar: this.number }),
      emit: (name, payload) => this.#owner.tell(this, name, payload),
    });
    return this.#duties;
  }

  get duties(): ReadonlyMap<string, Duty> {
    return this.dutyClient.byId;
  }

  requestArbiter(others: readonly string[], options?: DutyOptions): Promise<Duty> {
    return this.dutyClient.request(others, options);
  }

  move(pose: GivenPose<Position>, options?: MoveOptions): void {
    this.ownPosition.move(checkedPose(pose, this.#outgoing.limits), options);
  }

  async travel(to: GivenPose<Position> & { space: string }): Promise<void> {
    await this.ownPosition.travel(checkedDestination(to, this.#outgoing.limits), (message, answered) =>
      this.#request({ ...message, avatar: this.number }, answered),
    );
  }

  async call(name: string, data?: unknown): Promise<unknown> {
    const message = { ...checkedCall(name, data, this.#outgoing.limits), avatar: this.number };
    return (await this.#request<'ack'>(message)).result;
  }

  input(data: unknown): number {
    this.#inputs ??= new Inputs(
      (input) => this.#outgoing.send({ ...input, avatar: this.number }),
      () => this.#outgoing.inputsPerSecond,
      () => this.#outgoing.stamp(),
    );
    return this.#inputs.add(checked('data', data, checkData, this.#outgoing.limits), this.attached);
  }

  async patch(change: AvatarFields): Promise<void> {
    const fields = checkedFields(change, this.#outgoing.limits);
    await this.#request({ type: 'patch', avatar: this.number, fields });
    // If the avatar ever has to join anew, it must not come back unmuted or in plain sight.
    this.standing.fields = { ...this.standing.fields, ...fields };
  }

  setState(state: unknown): void {
    this.ownState.set(snapshot(checked('state', state, checkState, this.#outgoing.limits)));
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
      (change) => this.#owner.tell(this, 'presence', change),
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
    this.#left ??= this.attached ? this.#sendLeave() : Promise.resolve();
    return this.#left;
  }

  /** One that left while the link was down is taken up only to leave, or it would stay for the grace period. */
  joined({ resume, resumed, space }: Extract<ServerMessage, { type: 'joined' }>): void {
    if (!resumed) this.#duties?.keepOnly([]);
    const change = resumed ? undefined : this.ownFields.clear();
    this.attached = true;
    this.resume = resume;
    if (change) this.#owner.tell(this, 'self', change);
    this.ownPosition.joined(space);
    this.ownState.catchUp();
    this.arrival?.resolve(this);
    this.arrival = undefined;
    if (this.#left) void this.#sendLeave();
    else this.subscriptions?.renew();
  }

  /** The connection is over. */
  detach(): void {
    this.attached = false;
    this.#inputs?.clear();
  }

  end(error: KiwanoError): void {
    this.#rejectUnanswered(error);
    this.#withdraw(error);
  }

  #rejectUnanswered(error: KiwanoError): void {
    for (const ref of this.#unanswered ?? []) this.#outgoing.settle(ref, error);
  }

  #withdraw(error: KiwanoError): void {
    this.detach();
    this.#gone = true;
    this.ownState.stop();
    this.arrival?.reject(error);
    this.#owner.forget(this);
    this.subscriptions?.end(error);
    this.#duties?.keepOnly([]);
  }

  #writer(): Writer {
    return {
      limits: () => this.#outgoing.limits,
      space: () => this.space,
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
    answered?: Answered,
  ): Promise<Extract<ServerMessage<Position>, { type: Type }>> {
    this.#unanswered ??= new Set();
    if (this.attached) return this.#outgoing.request<Type>(message, this.#unanswered, answered);
    const why = this.#gone ? 'is no longer in the world' : 'waits to be resumed';
    return Promise.reject(new KiwanoError('closed', `the avatar ${why}`));
  }

  #sendMove(pose: Pose<Position>, atOnce: boolean | undefined, jump: true | undefined): boolean {
    if (!this.attached) return false;
    const avatar = this.number;
    const move: GatewayMove<Position> =
      'x' in pose ? { avatar, x: pose.x, y: pose.y } : { avatar, lat: pose.lat, lng: pose.lng };
    if (pose.z !== undefined) move.z = pose.z;
    if (pose.heading !== undefined) move.heading = pose.heading;
    if (jump) move.jump = jump;
    move.time = this.#outgoing.stamp();
    this.#outgoing.move(move);
    if (atOnce) this.#outgoing.flush();
    return true;
  }
}
