import type { Pass } from '@kiwano/auth/claims';
import { type ClientMessage, type Fields, fromSteps, type Pose, type Refusal, type Relocate } from '@kiwano/protocol';
import type { SpaceRecord } from '@kiwano/rpc/messages';
import type { RateLimiter } from '../connection/rate-limiter.ts';
import type { ProxyCounts } from '../counts.ts';
import type { Relocation } from '../relocation/relocation.ts';
import type { Session } from '../session/session.ts';
import type { Sessions } from '../session/sessions.ts';
import type { FanOutLimit } from './fan-out-limit.ts';
import { Requester } from './requester.ts';
import type { FeatureNotes, ResumeNote } from './resume-note.ts';
import type { SpeedLimit } from './speed-limit.ts';

/** What admission has decided about an avatar. */
export interface Terms {
  session: Session;
  resume: string;
  relocatable: boolean;
  limiter: RateLimiter;
  pass: Pass | undefined;
  ownGroups: readonly string[];
  fields: Fields;
  note: FeatureNotes;
  speedLimit: SpeedLimit | undefined;
  fanOut: FanOutLimit | undefined;
}

/** An attempt to move a player's client to another proxy. */
export interface Leaving {
  /** Whether the client has stopped sending. What would change the avatar should wait, and go to the new proxy. */
  readonly paused: boolean;
  /** Present once the new proxy may claim the avatar. */
  readonly note: Relocation | undefined;
  hear(step: Relocate): void;
  cancel(): void;
}

/** A feature's say in one player's moves. It hangs on the player, since a lookup for each move would cost more than it. */
export interface MoveVetter {
  vet(to: Pose): Refusal | undefined;
}

/** The API key, and a gateway's token, may be any avatar. */
export const isTrusted = (pass: Pass | undefined): boolean => pass !== undefined && pass.id === undefined;

/** One avatar of this proxy, connected or in its grace period. */
export class Player extends Requester {
  readonly session: Session;
  readonly resume: string;
  /** Whether its client can be asked to move to another proxy. */
  readonly relocatable: boolean;
  departure: Leaving | undefined;
  /** Counts its requests that the host answers. */
  hostRequests = 0;
  pass: Pass | undefined;
  /** Those that the server has set. Change them with `ServerFields`. */
  fields: Fields;
  readonly note: FeatureNotes;
  /** Where it is about to travel. A resume already goes there. */
  destination: { space: SpaceRecord; pose: Pose } | undefined;
  /** Where its last travel has put it, until its first move there. */
  travelPose: Pose | undefined;
  /** Its messages that wait for an earlier one. */
  held: ClientMessage[] | undefined;
  /** Called once when none waits any more. */
  onIdle: (() => void) | undefined;
  moveVetter: MoveVetter | undefined;
  /** Whether the registry has yet to hear of a checked move. */
  hasUnsavedMove = false;
  speedLimit: SpeedLimit | undefined;
  /** Absent if it is trusted. */
  readonly fanOut: FanOutLimit | undefined;
  /** The last teleport, until its client has confirmed it. */
  teleport: { pose: Pose; untilMs: number } | undefined;
  /** Set while a latency probe times its moves. */
  onMove: (() => void) | undefined;
  readonly #sessions: Sessions;
  readonly #ownGroups: readonly string[];

  constructor(sessions: Sessions, counts: ProxyCounts, terms: Terms) {
    super(counts, terms.limiter);
    this.#sessions = sessions;
    this.session = terms.session;
    this.resume = terms.resume;
    this.relocatable = terms.relocatable;
    this.pass = terms.pass;
    this.#ownGroups = terms.ownGroups;
    this.fields = terms.fields;
    this.note = terms.note;
    this.speedLimit = terms.speedLimit;
    this.fanOut = terms.fanOut;
  }

  get id(): string {
    return this.session.id;
  }

  override get space(): string {
    return this.session.spaceName;
  }

  get groups(): readonly string[] {
    return this.fields.groups ?? this.#ownGroups;
  }

  /** In world units. */
  get pose(): Pose {
    const { x, y, z, heading } = this.session;
    const pose: Pose = { x: fromSteps(x), y: fromSteps(y) };
    if (!Number.isNaN(z)) pose.z = z;
    if (!Number.isNaN(heading)) pose.heading = heading;
    return pose;
  }

  /** Whether a resume must not put it wherever its client says. */
  get guarded(): boolean {
    return this.moveVetter !== undefined || this.fields.controlled === true;
  }

  /** What another proxy would need to resume it as it is now. */
  resumeNote(): ResumeNote {
    const { speedLimit, teleport, session, destination, fields, note } = this;
    const pose = destination?.pose ?? this.pose;
    return {
      ...note,
      connection: session.connection,
      speed: speedLimit?.state,
      teleport: teleport && pose,
      space: destination?.space ?? session.space,
      travelPose: destination?.pose ?? (session.mayBeRelocated ? this.pose : this.travelPose),
      fields: Object.keys(fields).length > 0 ? fields : undefined,
      pose: this.guarded ? pose : undefined,
      relocation: this.departure?.note,
    };
  }

  reply(record: Uint8Array): void {
    this.#sessions.reply(this.session, record);
  }
}
