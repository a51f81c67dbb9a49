import type { NumberedAvatar } from './numbered-avatar.ts';
import type { Outgoing } from './outgoing.ts';

/** As many as a proxy decides at once. More would only hold up the moves behind them. */
const MAX_JOINING = 200;

/** Sends a gateway's joins and resumes, a few hundred at a time. */
export class JoinQueue {
  readonly #outgoing: Outgoing;
  readonly #waiting = new Set<NumberedAvatar>();
  readonly #sent = new Set<NumberedAvatar>();
  readonly #retries = new Set<ReturnType<typeof setTimeout>>();
  #open = true;

  constructor(outgoing: Outgoing) {
    this.#outgoing = outgoing;
  }

  get done(): boolean {
    return this.#waiting.size + this.#sent.size + this.#retries.size === 0;
  }

  add(avatar: NumberedAvatar): void {
    this.#waiting.add(avatar);
    this.#pump();
  }

  retry(avatar: NumberedAvatar, afterMs: number): void {
    const timer = setTimeout(() => {
      this.#retries.delete(timer);
      this.add(avatar);
    }, afterMs);
    this.#retries.add(timer);
  }

  /** Returns whether its join was on the way. */
  answered(avatar: NumberedAvatar): boolean {
    const known = this.#sent.delete(avatar);
    this.#pump();
    return known;
  }

  stop(): void {
    this.#open = false;
    for (const timer of this.#retries) clearTimeout(timer);
    for (const set of [this.#waiting, this.#sent, this.#retries]) set.clear();
  }

  restart(avatars: Iterable<NumberedAvatar>): void {
    this.#open = true;
    this.#waiting.clear();
    for (const avatar of avatars) this.add(avatar);
  }

  #pump(): void {
    if (!this.#open || this.#sent.size === MAX_JOINING) return;
    for (const avatar of this.#waiting) {
      const { number, id, resume, standing, ownPosition, ownState } = avatar;
      this.#waiting.delete(avatar);
      this.#sent.add(avatar);
      const resumeOnly = avatar.leaving || undefined;
      this.#outgoing.send({
        type: 'join',
        avatar: number,
        id,
        resume,
        resumeOnly,
        ...standing,
        ...ownPosition.forJoin(),
        state: ownState.forJoin(),
      });
      if (this.#sent.size === MAX_JOINING) return;
    }
  }
}
