import { differenceOrWhole } from '@kiwano/protocol';
import type { Avatar } from './avatar.ts';

/** The changes of `state`, or of `trusted`, since the last tick. Each difference is computed once at most. */
export class JsonChanges {
  readonly name: 'state' | 'trusted';
  /** `shown` is the text at the last tick. */
  readonly #changes = new Map<Avatar, { shown: Uint8Array; shortest: Uint8Array | undefined }>();

  constructor(name: 'state' | 'trusted') {
    this.name = name;
  }

  get avatars(): Iterable<Avatar> {
    return this.#changes.keys();
  }

  /** Call after each change. */
  note(avatar: Avatar, before: Uint8Array): void {
    this.#changes.set(avatar, { shown: this.#changes.get(avatar)?.shown ?? before, shortest: undefined });
  }

  /** For a client that takes differences, and holds the avatar as it was at the last tick. */
  shortestOf(avatar: Avatar): Uint8Array {
    const change = this.#changes.get(avatar);
    if (!change) return avatar[this.name];
    change.shortest ??= differenceOrWhole(change.shown, avatar[this.name]);
    return change.shortest;
  }

  clear(): void {
    if (this.#changes.size > 0) this.#changes.clear();
  }
}
