import type { Fields, Pose } from '@kiwano/protocol';
import type { Entry, Players } from '@kiwano/proxy-core';
import type { Subject } from './subject.ts';

const MAX_DEFERRED = 128;

/** A join that is not in the world yet. What it cannot do now is done by the player that it becomes. */
export class JoiningSubject implements Subject {
  /** False once the hook is over, and admission has read the entry. */
  open = true;
  kickReason: string | undefined;
  readonly #entry: Entry;
  readonly #players: Players;
  readonly #deferred: ((player: Subject) => unknown)[] = [];

  constructor(entry: Entry, players: Players) {
    this.#entry = entry;
    this.#players = players;
  }

  get space(): string {
    return this.#entry.space;
  }

  get pose(): Pose {
    return this.#entry.pose;
  }

  get state(): unknown {
    return this.#entry.join.state;
  }

  /** A gateway's token is about the gateway. */
  get claims(): Record<string, unknown> | undefined {
    return this.#entry.shared ? undefined : this.#entry.pass?.claims;
  }

  get fields(): Fields {
    return this.#entry.fields;
  }

  get groups(): readonly string[] {
    return this.fields.groups ?? this.#entry.ownGroups;
  }

  get featured(): boolean {
    return this.fields.featured ?? this.#entry.join.featured ?? false;
  }

  update(change: Fields): Promise<void> {
    if (this.open) this.#entry.fields = { ...this.fields, ...change };
    else this.#defer((player) => player.update(change));
    return Promise.resolve();
  }

  move(pose: Pose): void {
    void this.teleport(undefined, pose);
  }

  teleport(space: string | undefined, pose: Pose): Promise<void> {
    const { z = this.pose.z, heading = this.pose.heading } = pose;
    if (this.open)
      Object.assign(this.#entry, { space: space ?? this.space, pose: { ...pose, z, heading }, placed: true });
    else this.#defer((player) => player.teleport(space, pose));
    return Promise.resolve();
  }

  send(record: Uint8Array): void {
    this.#defer((player) => player.send(record));
  }

  emit(name: string, data: unknown): void {
    if (this.open) this.#players.emit(this.#entry, name, data);
    else this.#defer((player) => player.emit(name, data));
  }

  kick(reason: string): void {
    if (this.open) this.kickReason = reason;
    else this.#defer((player) => player.kick(reason));
  }

  async neighbors(): Promise<object[]> {
    return [];
  }

  handOver(player: Subject): void {
    for (const action of this.#deferred.splice(0)) action(player);
  }

  #defer(action: (player: Subject) => unknown): void {
    if (this.#deferred.length === MAX_DEFERRED)
      throw new RangeError(`at most ${MAX_DEFERRED} actions can wait for an avatar to enter the world`);
    this.#deferred.push(action);
  }
}
