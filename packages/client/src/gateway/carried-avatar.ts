import { type ClientMessage, checkState, type GatewayMessage, type ServerMessage } from '@kiwano/protocol';
import { Appearance } from '../appearance.ts';
import { checked, checkedPose, checkedSend, snapshot } from '../arguments.ts';
import { KiwanoError } from '../error.ts';
import type { Pose } from '../types.ts';
import type { Outgoing } from './outgoing.ts';
import type { GatewayAvatar } from './types.ts';

/** The `GatewayAvatar` that `join` returns. */
export class CarriedAvatar implements GatewayAvatar {
  readonly id: string;
  readonly number: number;
  readonly appearance: Appearance;
  /** Whether the present connection has it. */
  seated = false;
  resume: string | undefined;
  /** Settles the first join. */
  arrival: { resolve(avatar: CarriedAvatar): void; reject(error: KiwanoError): void } | undefined;
  readonly #outgoing: Outgoing;
  readonly #forget: () => void;
  #gone = false;
  #left: Promise<void> | undefined;

  constructor(
    number: number,
    start: { id: string; pose: Pose; state: unknown },
    outgoing: Outgoing,
    forget: () => void,
  ) {
    this.id = start.id;
    this.number = number;
    this.#outgoing = outgoing;
    this.#forget = forget;
    this.appearance = new Appearance(start.pose, start.state, (message) => this.#show(message));
  }

  get leaving(): boolean {
    return this.#left !== undefined;
  }

  move(pose: Pose): void {
    this.appearance.move(checkedPose(pose));
  }

  setState(state: unknown): void {
    this.appearance.setState(snapshot(checked('state', state, checkState, this.#outgoing.limits)));
  }

  send(data: unknown, options: { to?: string } = {}): Promise<void> {
    const message = { ...checkedSend(data, options, this.#outgoing.limits), avatar: this.number };
    const reply = this.#request(message).then(() => {});
    // Marks a rejection as handled for those who ignore the promise.
    reply.catch(() => {});
    return reply;
  }

  async view(): Promise<string[]> {
    return (await this.#request<'view'>({ type: 'view', avatar: this.number })).ids;
  }

  leave(): Promise<void> {
    this.#left ??= this.seated ? this.#sendLeave() : Promise.resolve();
    return this.#left;
  }

  /** One that left while the link was down is taken up only to leave, or it would stay for the grace period. */
  joined(resume: string): void {
    this.seated = true;
    this.resume = resume;
    this.appearance.catchUp();
    this.arrival?.resolve(this);
    this.arrival = undefined;
    if (this.#left) void this.#sendLeave();
  }

  end(error: KiwanoError): void {
    this.seated = false;
    this.#gone = true;
    this.appearance.stop();
    this.arrival?.reject(error);
    this.#forget();
  }

  async #sendLeave(): Promise<void> {
    const reply = this.#request({ type: 'leave', avatar: this.number });
    this.end(new KiwanoError('closed', 'the avatar has left'));
    await reply.catch(() => {});
  }

  #request<Type extends ServerMessage['type']>(
    message: GatewayMessage,
  ): Promise<Extract<ServerMessage, { type: Type }>> {
    if (this.seated) return this.#outgoing.request<Type>(message);
    const why = this.#gone ? 'is no longer in the world' : 'waits to be resumed';
    return Promise.reject(new KiwanoError('closed', `the avatar ${why}`));
  }

  #show(message: ClientMessage): void {
    if (!this.seated) return;
    if (message.type === 'state') this.#outgoing.send({ ...message, avatar: this.number });
    if (message.type !== 'move') return;
    const move: Pose & { avatar: number } = { avatar: this.number, x: message.x, y: message.y };
    if (message.z !== undefined) move.z = message.z;
    if (message.heading !== undefined) move.heading = message.heading;
    this.#outgoing.move(move);
  }
}
