import type { Timeline } from './timeline.ts';

/**
 * `drop`: a connection was lost. `gap`: a player or one of its neighbors stood still or lagged. `loss`: a message did not come.
 * `refusal`: a request failed. `fault`: what no failure excuses.
 */
export type Kind = 'drop' | 'gap' | 'loss' | 'refusal' | 'fault';

const MAX_SHOWN = 5;

/** What the players of a crowd have noticed. */
export class Findings {
  latestMs = 0;
  longestGapMs = 0;
  readonly #lines = new Map<Kind, string[]>();
  readonly #timeline: Timeline;

  constructor(timeline: Timeline) {
    this.#timeline = timeline;
  }

  add(kind: Kind, player: string, text: string) {
    if (!this.#lines.has(kind)) this.#lines.set(kind, []);
    this.#lines.get(kind).push(this.#timeline.note(kind, `${player} ${text}`));
    this.latestMs = performance.now();
  }

  count(kind: Kind) {
    return this.#lines.get(kind)?.length ?? 0;
  }

  /** The first lines of each kind but these. */
  except(kinds: Kind[]) {
    return [...this.#lines].flatMap(([kind, lines]) =>
      kinds.includes(kind) ? [] : [`${lines.length} of the kind ${kind}, first:`, ...lines.slice(0, MAX_SHOWN)],
    );
  }

  toString() {
    const counts = [...this.#lines].map(([kind, { length }]) => `, ${kind} ${length}`);
    return `longest gap ${Math.round(this.longestGapMs)} ms${counts.join('')}`;
  }
}
