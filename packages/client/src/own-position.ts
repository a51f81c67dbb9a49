import { DEFAULT_SPACE, type Pose, type Position } from '@kiwano/protocol';
import type { Destination } from './arguments.ts';
import { KiwanoError } from './error.ts';
import type { Answered } from './requests.ts';
import type { MoveOptions } from './types.ts';

const SPACE_REFUSALS = ['forbidden', 'space_full', 'limit_reached'];

export interface PositionOwner {
  /** Returns false without a connection. A move that `confirms` a teleport must not merge with the next. */
  send(pose: Pose<Position>, kind: { confirms?: boolean; jump?: true }): boolean;
  /** Only a welcome can tell where the avatar is. */
  reconnect(): void;
  spaceChanged(change: { space: string; previous: string }): void;
}

type SendTravel = (message: { type: 'travel'; space: string } & Pose<Position>, answered: Answered) => Promise<unknown>;

/**
 * An avatar's own space and latest pose. A move is always about `space`, but the server would apply one that follows
 * a travel in the new space. So moves wait for the travel's answer, and are sent only if the avatar has stayed.
 */
export class OwnPosition {
  space: string;
  #pose: Pose<Position>;
  readonly #first: Destination;
  readonly #owner: PositionOwner;
  /** Travels that have no answer yet. */
  #travels = 0;
  /** The poses of those whose answer was lost, by space. The next welcome tells whether one has happened. */
  #inDoubt: Map<string, Pose<Position>> | undefined;
  /** Where the next join goes, if the avatar can be neither resumed nor let into its space. */
  #fallback: Destination | undefined;
  /** Whether a move has had to wait, for a travel or for a connection. */
  #unsent = false;
  #unconfirmed: Pose<Position> | undefined;

  constructor(first: Destination, owner: PositionOwner) {
    this.space = first.space;
    this.#pose = { ...first.pose };
    this.#first = first;
    this.#owner = owner;
  }

  get pose(): Pose<Position> {
    return { ...this.#pose };
  }

  move(pose: Pose<Position>, options?: MoveOptions): void {
    Object.assign(this.#pose, pose);
    if (this.#travels > 0 || !this.#owner.send(pose, options?.jump === true ? { jump: true } : {})) this.#unsent = true;
  }

  /** The server says where the avatar is, and needs no answer. */
  correct(pose: Partial<Pose<Position>> | undefined): void {
    Object.assign(this.#pose, pose);
  }

  /** The server ignores moves until one confirms the teleport, so that one repeats their `z` and `heading`. */
  teleported(pose: Pose<Position>, space: string = this.space): void {
    this.correct(pose);
    this.#unconfirmed = this.pose;
    this.#catchUp();
    this.#arrive({ space, pose });
  }

  async travel(to: Destination, send: SendTravel): Promise<void> {
    this.#travels++;
    let open = true;
    const answered = (reply: unknown): void => {
      if (!open) return;
      open = false;
      this.#travels--;
      if (!(reply instanceof KiwanoError)) {
        this.#unconfirmed = undefined;
        this.#arrive(to);
      } else if (reply.code === 'closed' || reply.code === 'timeout') {
        this.#inDoubt = new Map(this.#inDoubt).set(to.space, to.pose);
        if (reply.code === 'timeout') this.#owner.reconnect();
      } else this.#catchUp();
    };
    await send({ type: 'travel', space: to.space, ...to.pose }, answered).catch((error: KiwanoError) => {
      // It may have been turned away before it was sent.
      answered(error);
      throw error;
    });
  }

  forJoin(): Pose<Position> & { space: string | undefined } {
    const { space, pose } = this.#fallback ?? { space: this.space, pose: this.#pose };
    // A standby's join moves nobody, so a move that waits for a travel is still owed.
    this.#unsent &&= this.#travels > 0;
    // After a travel in doubt, the name tells the server which space the pose is in.
    return { ...pose, space: space === DEFAULT_SPACE && !this.#inDoubt ? undefined : space };
  }

  /** A join was refused. Returns whether the next will ask for the avatar's first space instead. */
  fallBack({ code }: KiwanoError): boolean {
    if (this.#fallback || this.space === this.#first.space || !SPACE_REFUSALS.includes(code)) return false;
    this.#fallback = this.#first;
    return true;
  }

  /** A join has put the avatar in `space`. */
  joined(space: string = DEFAULT_SPACE): void {
    const pose = this.#fallback?.pose ?? this.#inDoubt?.get(space) ?? this.#pose;
    this.#fallback = this.#inDoubt = this.#unconfirmed = undefined;
    if (space === this.space) this.#catchUp();
    else this.#arrive({ space, pose });
  }

  #arrive({ space, pose }: Destination): void {
    const previous = this.space;
    this.space = space;
    this.#unsent = false;
    this.correct(pose);
    if (space !== previous) this.#owner.spaceChanged({ space, previous });
  }

  #catchUp(): void {
    if (this.#travels > 0) return;
    if (this.#unconfirmed) this.#owner.send(this.#unconfirmed, { confirms: true });
    this.#unconfirmed = undefined;
    if (this.#unsent) this.#unsent = !this.#owner.send(this.pose, {});
  }
}
