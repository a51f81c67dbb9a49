import {
  about,
  checkCoordinate,
  checkData,
  checkFields,
  checkId,
  checkPosition,
  checkText,
  type Fields,
  internalPoint,
  isJsonObject,
  type LatLng,
  type Limits,
  type Point,
  type Pose,
  type Position,
  publicPosition,
  replyRecord,
} from '@kiwano/protocol';
import { MAX_AGO_MS } from '../limits.ts';
import { demand, markThrows } from './errors.ts';
import { fromText, frozen, toText } from './json.ts';
import type { Subject } from './subject.ts';

/** What a WebSocket's close frame holds. */
const MAX_REASON_BYTES = 123;

const NO_CLAIMS = Object.freeze({});
const NO_NAMES: readonly string[] = Object.freeze([]);

/** The `avatar` that hooks get. It checks what rules give it, and speaks in the public form of the geometry. */
export class RuleAvatar {
  readonly id: string;
  readonly #limits: Limits;
  #subject: Subject;

  constructor(id: string, limits: Limits, subject: Subject) {
    this.id = id;
    this.#limits = limits;
    this.#subject = subject;
    // An assignment such as `avatar.hp = 1` would be lost in a resume, so it throws.
    Object.freeze(this);
  }

  /** Static, so that it is not among the methods that hooks see. */
  static passOn(avatar: RuleAvatar, subject: Subject): void {
    avatar.#subject = subject;
  }

  get #pose(): Partial<Pose & LatLng> {
    return publicPosition(this.#subject.pose, this.#limits.geometry);
  }

  get space(): string {
    return this.#subject.space;
  }

  get x(): number | undefined {
    return this.#pose.x;
  }

  get y(): number | undefined {
    return this.#pose.y;
  }

  get lat(): number | undefined {
    return this.#pose.lat;
  }

  get lng(): number | undefined {
    return this.#pose.lng;
  }

  get z(): number | undefined {
    return this.#pose.z;
  }

  get heading(): number | undefined {
    return this.#pose.heading;
  }

  get state(): unknown {
    return frozen(this.#subject.state) ?? null;
  }

  get claims(): object {
    return frozen(this.#subject.claims) ?? NO_CLAIMS;
  }

  get trusted(): unknown {
    return frozen(this.#subject.fields.trusted);
  }

  get private(): unknown {
    return frozen(this.#subject.fields.private);
  }

  get groups(): readonly string[] {
    return frozen(this.#subject.groups);
  }

  get featured(): boolean {
    return this.#subject.featured;
  }

  get maxSpeed(): number | null {
    return this.#subject.fields.maxSpeed ?? null;
  }

  get background(): boolean {
    return this.#subject.fields.background ?? false;
  }

  get muted(): boolean {
    return this.#subject.fields.muted ?? false;
  }

  get controlled(): boolean {
    return this.#subject.fields.controlled ?? false;
  }

  get pinned(): readonly string[] {
    return frozen(this.#subject.fields.pinned) ?? NO_NAMES;
  }

  get blocked(): readonly string[] {
    return frozen(this.#subject.fields.blocked) ?? NO_NAMES;
  }

  get visibleTo(): readonly string[] | null {
    return frozen(this.#subject.fields.visibleTo) ?? null;
  }

  update(change: unknown): Promise<void> {
    demand('update', checkFields(change, this.#limits));
    return this.#subject.update(fromText(toText(change)) as Fields);
  }

  move(to: unknown): void {
    this.#subject.move(this.#poseOf('move', to));
  }

  teleport(to: unknown): Promise<void> {
    const pose = this.#poseOf('teleport', to);
    const { space } = to as { space?: string };
    if (space !== undefined) demand('teleport', about('space', checkId(space, this.#limits)));
    return this.#subject.teleport(space, pose);
  }

  send(data: unknown): void {
    demand('send', about('data', checkData(data, this.#limits)));
    this.#subject.send(replyRecord({ type: 'announcement', data, to: this.id }));
  }

  emit(name: unknown, data: unknown = null): void {
    demand('emit', about('name', checkId(name, this.#limits)) ?? about('data', checkData(data, this.#limits)));
    this.#subject.emit(name as string, fromText(toText(data)));
  }

  kick(reason: unknown = ''): void {
    demand('kick', about('reason', checkText(reason)));
    const { read } = new TextEncoder().encodeInto(reason as string, new Uint8Array(MAX_REASON_BYTES));
    this.#subject.kick((reason as string).slice(0, read));
  }

  neighbors({ agoMs = 0 }: { agoMs?: unknown } = {}): Promise<object[]> {
    if (typeof agoMs !== 'number' || Number.isNaN(agoMs)) demand('neighbors', 'agoMs must be a number');
    // It often comes from a client's round trip, which can be of any length.
    return this.#subject.neighbors(Math.min(Math.max(agoMs as number, 0), MAX_AGO_MS));
  }

  toJSON(): object {
    const { id, space, state, claims, groups, featured } = this;
    return { id, space, ...this.#pose, state, claims, ...this.#subject.fields, groups, featured };
  }

  [Symbol.for('nodejs.util.inspect.custom')](): object {
    return this.toJSON();
  }

  #poseOf(method: string, to: unknown): Pose {
    const limits = this.#limits;
    demand(method, isJsonObject(to) ? checkPosition(to, limits) : 'the position must be an object');
    const { z, heading } = to as Pose<Position>;
    if (z !== undefined) demand(method, about('z', checkCoordinate(z, limits)));
    if (heading !== undefined) demand(method, about('heading', checkCoordinate(heading, limits)));
    const { x, y }: Point = internalPoint(to as Position, limits.geometry);
    return { x, y, z, heading };
  }
}

markThrows(RuleAvatar);
