import { publicPosition, replyRecord } from '@kiwano/protocol';
import type { Settings } from '@kiwano/runtime/pure';
import type { Player } from './player.ts';

type Part = 'pose' | 'trusted' | 'private';

interface Parts {
  settings: Pick<Settings, 'geometry' | 'tickHz'>;
}

/** Tells clients what the server has changed of their own avatars, in one `self` message a tick at most. */
export class OwnNews {
  readonly #parts: Parts;
  readonly #due = new Map<Player, { parts: Set<Part>; seq?: number }>();
  #lastTick = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  add(player: Player, part?: Part, seq?: number): void {
    const due = this.#due.get(player) ?? { parts: new Set() };
    this.#due.set(player, due);
    if (part) due.parts.add(part);
    due.seq = seq ?? due.seq;
  }

  isDue(player: Player): boolean {
    return this.#due.has(player);
  }

  /** After a relocation. The client knows its position, and may have gone on from there. */
  addFields(player: Player): void {
    for (const part of ['trusted', 'private'] as const) if (player.fields[part] !== undefined) this.add(player, part);
  }

  /** After a welcome, or when the client has missed records. */
  addAll(player: Player): void {
    const { fields } = player;
    if (
      player.note.seq === undefined &&
      !fields.controlled &&
      fields.trusted === undefined &&
      fields.private === undefined
    )
      return;
    for (const part of ['pose', 'trusted', 'private'] as const) this.add(player, part, player.note.seq);
  }

  /** The first call in each tick sends. */
  flush(unixMs: number): void {
    if (this.#due.size === 0) return;
    const { geometry, tickHz } = this.#parts.settings;
    const tick = Math.floor((unixMs * tickHz) / 1000);
    if (tick === this.#lastTick) return;
    this.#lastTick = tick;
    for (const [player, { parts, seq }] of this.#due) {
      const json = (name: 'trusted' | 'private'): unknown =>
        parts.has(name) ? (player.fields[name] ?? null) : undefined;
      const pose = parts.has('pose') ? publicPosition(player.pose, geometry) : undefined;
      player.reply(replyRecord({ type: 'self', ...pose, seq, trusted: json('trusted'), private: json('private') }));
    }
    this.#due.clear();
  }
}
