import type { Fields, Pose, Refusal } from '@kiwano/protocol';
import { NOT_SAVED, type Player, type ProxyContext, timeOfMove } from '@kiwano/proxy-core';
import { optional, RequestError } from './errors.ts';
import { fromBytes } from './json.ts';
import type { Subject } from './subject.ts';
import type { ViewRequests } from './view-requests.ts';

const GONE: Refusal = { code: 'not_found', message: 'the avatar has left, or is on another proxy by now' };

export type SubjectParts = Pick<
  ProxyContext,
  'clock' | 'sessions' | 'players' | 'teleports' | 'travels' | 'serverFields' | 'ownNews'
> & { viewRequests: ViewRequests };

function settle(refusal: Refusal | undefined): void {
  if (refusal) throw new RequestError(refusal);
}

/** An avatar in the world. It follows a resume on this proxy, and after its leave it can only be read. */
export class PlayingSubject implements Subject {
  player: Player;
  /** How often the rules have moved it, and how often they have changed its fields. */
  moves = 0;
  updates = 0;
  /** Asks whether it has surely left the world, so that its fields need no saving, as after a hit that kicks it. */
  hasEnded: (() => Promise<boolean>) | undefined;
  /** While the `input` hook runs: when its client says that it gave the input. */
  inputTime: number | undefined;
  readonly #parts: SubjectParts;
  #state: { json: Uint8Array; value: unknown } | undefined;
  #lastSave: Promise<boolean> = Promise.resolve(true);
  #saveWaits = false;

  constructor(parts: SubjectParts, player: Player) {
    this.#parts = parts;
    this.player = player;
  }

  get gone(): boolean {
    return this.player.session.leaving;
  }

  /** Whether the registry has every update so far. */
  get saved(): Promise<boolean> {
    return this.#lastSave;
  }

  get space(): string {
    return this.player.space;
  }

  get pose(): Pose {
    return this.player.pose;
  }

  get state(): unknown {
    const json = this.player.session.state;
    if (this.#state?.json !== json) this.#state = { json, value: fromBytes(json) };
    return this.#state.value;
  }

  /** A gateway's token is about the gateway. */
  get claims(): Record<string, unknown> | undefined {
    return this.player.session.sink === undefined ? this.player.pass?.claims : undefined;
  }

  get fields(): Fields {
    return this.player.fields;
  }

  get groups(): readonly string[] {
    return this.player.groups;
  }

  get featured(): boolean {
    return this.player.session.unlinked ?? false;
  }

  update(change: Fields): Promise<void> {
    const { serverFields } = this.#parts;
    this.updates++;
    if (this.gone) this.#lastSave = Promise.resolve(false);
    if (this.gone) return optional(Promise.reject(new RequestError(GONE)));
    // Only a place among the performers has to be asked for. The rest does not wait for it.
    const { featured, ...rest } = change;
    const asks = featured === true && !this.featured;
    serverFields.set(this.player, asks ? rest : change);
    const saving = this.#save().then((saved) => (saved ? undefined : NOT_SAVED));
    return optional((asks ? serverFields.change(this.player, { featured }) : saving).then(settle));
  }

  move(pose: Pose): void {
    const { clock, sessions, players, ownNews } = this.#parts;
    const { player } = this;
    if (this.gone) return;
    this.moves++;
    player.speedLimit?.placeAt(pose);
    sessions.move(player.session, pose, timeOfMove(this.inputTime, player.session.movedAtMs, clock.unixMs()));
    players.noteMove(player);
    ownNews.add(player, 'pose');
  }

  teleport(space: string | undefined, pose: Pose): Promise<void> {
    const { teleports, travels } = this.#parts;
    if (this.gone) return optional(Promise.reject(new RequestError(GONE)));
    this.moves++;
    const staying = space === undefined || (space === this.space && !this.player.destination);
    return optional(
      staying ? teleports.teleport(this.player, pose) : travels.teleport(this.player, space, pose).then(settle),
    );
  }

  send(record: Uint8Array): void {
    this.player.reply(record);
  }

  emit(name: string, data: unknown): void {
    if (!this.gone) this.#parts.players.emit(this.player, name, data);
  }

  kick(reason: string): void {
    if (!this.gone) this.#parts.players.remove(this.player, 'kicked', reason);
  }

  neighbors(agoMs: number): Promise<object[]> {
    return this.#parts.viewRequests.ask(() => this.player.session, agoMs);
  }

  /** One write at a time, so that updates in every input cost the registry no more than it can take. */
  #save(): Promise<boolean> {
    if (this.#saveWaits) return this.#lastSave;
    this.#saveWaits = true;
    this.#lastSave = this.#lastSave.then(() => {
      this.#saveWaits = false;
      return this.#parts.players.save(this.player);
    });
    return this.#lastSave;
  }
}
