import type { Mail } from '@kiwano/rpc/messages';
import type { Session } from '../session/session.ts';
import type { Origin, Progress } from './origin.ts';
import type { Standby } from './standby.ts';

/** A proxy's standbys, by the ways in which messages name their receivers. */
export class Standbys {
  readonly #byKey = new Map<number, Standby>();
  /** These two have only those whose client has yet to come. The others are found through their sessions. */
  readonly #byId = new Map<string, Standby>();
  readonly #byGroup = new Map<string, Set<Standby>>();
  readonly #awaitingView = new Set<Standby>();

  get size(): number {
    return this.#byKey.size;
  }

  /** Returns false if its id or its key is in use. */
  add(standby: Standby): boolean {
    if (this.#byId.has(standby.id) || this.#byKey.has(standby.key)) return false;
    this.#byKey.set(standby.key, standby);
    this.#byId.set(standby.id, standby);
    for (const group of standby.groups) this.#byGroup.set(group, (this.#byGroup.get(group) ?? new Set()).add(standby));
    return true;
  }

  arrive(standby: Standby, session: Session, groups: readonly string[], progress: Progress): void {
    this.#stopExpecting(standby);
    this.#awaitingView.add(standby);
    session.standby = standby;
    standby.arrive(session, groups, progress);
  }

  remove(standby: Standby): void {
    if (this.#byKey.get(standby.key) !== standby) return;
    this.#byKey.delete(standby.key);
    this.#awaitingView.delete(standby);
    if (!standby.session) return void this.#stopExpecting(standby);
    standby.release();
    standby.session.standby = undefined;
  }

  /** Call after a shard's frames. */
  releaseAfterViews(): void {
    for (const standby of this.#awaitingView) {
      if (standby.session?.delivery?.resets === 0) continue;
      this.#awaitingView.delete(standby);
      standby.release();
    }
  }

  addressedBy({ topic, sessions }: Mail): Iterable<Standby> {
    if (topic === undefined) return sessions.flatMap((key) => this.#byKey.get(key) ?? []);
    return (topic === '' ? this.#byId.values() : this.#byGroup.get(topic)) ?? [];
  }

  /**
   * For a message that is no avatar's mail, to these ids or else to anybody. `give` gets each of `sessions`, and each
   * session that a standby becomes, unless its client has that message from another proxy.
   */
  hand(origin: Origin, to: readonly string[] | undefined, sessions: Session[], give: (session: Session) => void): void {
    const pass = (session: Session): void =>
      session.gate ? session.gate.pass(origin, () => give(session)) : give(session);
    const message = { origin, give: pass };
    for (const session of sessions) {
      if (session.standby) session.standby.take(message);
      else pass(session);
    }
    for (const standby of to?.map((id) => this.#byId.get(id)) ?? this.#byId.values()) standby?.take(message);
  }

  #stopExpecting(standby: Standby): void {
    this.#byId.delete(standby.id);
    for (const group of standby.groups) {
      const expected = this.#byGroup.get(group);
      if (expected?.delete(standby) && expected.size === 0) this.#byGroup.delete(group);
    }
  }
}
