import { shapeOf } from '@kiwano/geometry';
import { type Geometry, internalPoint, type Position, ServerDecoder, toSteps, type Update } from '@kiwano/protocol';

/** How long one neighbor's moves are noted, before another gets its turn. */
const TURN_MS = 5000;

/** A move can be undone within a tick, and then no view ever shows it. */
const GIVE_UP_MS = 30_000;

/** Moves that wait to be seen. Later ones are not timed. */
const MAX_TRAIL = 256;

/** An avatar of this proxy. */
export interface Mover {
  /** In steps. */
  readonly session: { id: string; x: number; y: number };
  onMove?: () => void;
}

export interface LatencyProbeOptions {
  find(id: string): Mover | undefined;
  positionGrid: number | undefined;
  nowMs(): number;
  observe(seconds: number): void;
}

interface Turn {
  mover: Mover;
  startMs: number;
  trail: { place: string; atMs: number }[];
}

/**
 * Times moves on their whole way through the fleet, by reading what is written to one client. It follows one of that
 * client's neighbors at a time, and only one that is on this proxy, so that both ends are read from one clock.
 * A move has arrived when the client is sent that position or a later one.
 */
export class LatencyProbe {
  readonly #options: LatencyProbeOptions;
  readonly #decoder = new ServerDecoder<Position>();
  /** In steps. */
  #grid = 1;
  #turn: Turn | undefined;
  #turns = 0;

  constructor(options: LatencyProbeOptions) {
    this.#options = options;
  }

  /** Takes all that is written to the client, in order. */
  read(records: Uint8Array): void {
    for (const message of this.#decoder.decode(records)) {
      if (message.type === 'update') this.see(message);
      else if (message.type === 'welcome') this.#learn(message.world.geometry);
    }
  }

  see(update: Update<Position>): void {
    if (this.#turn) this.#follow(this.#turn, update);
    if (!this.#turn && update.move) this.#choose(update.move);
  }

  stop(): void {
    if (this.#turn) this.#turn.mover.onMove = undefined;
    this.#turn = undefined;
  }

  #learn(geometry: Geometry): void {
    const { positionGrid } = this.#options;
    if (positionGrid) this.#grid = Math.max(1, shapeOf(geometry).gridSteps(toSteps(positionGrid)));
  }

  #follow({ mover, startMs, trail }: Turn, { reset, leave, move }: Update<Position>): void {
    const nowMs = this.#options.nowMs();
    const { id } = mover.session;
    const seen = move?.find((moved) => moved.id === id);
    if (seen) {
      const { x, y } = internalPoint(seen);
      const place = this.#placeOf(toSteps(x), toSteps(y));
      const arrived = trail.splice(0, trail.findIndex((noted) => noted.place === place) + 1);
      for (const { atMs } of arrived) this.#options.observe((nowMs - atMs) / 1000);
    }
    // Moves still under way are waited for, or the slowest would never be counted.
    const over = nowMs - startMs > (trail.length > 0 ? GIVE_UP_MS : TURN_MS);
    if (over || reset || leave?.includes(id)) this.stop();
  }

  #choose(moved: { id: string }[]): void {
    const { find, nowMs } = this.#options;
    const candidates = moved.flatMap(({ id }) => find(id) ?? []).filter(({ onMove }) => !onMove);
    if (candidates.length === 0) return;
    const mover = candidates[this.#turns++ % candidates.length];
    const { session } = mover;
    let last = this.#placeOf(session.x, session.y);
    const trail: Turn['trail'] = [];
    mover.onMove = () => {
      const place = this.#placeOf(session.x, session.y);
      if (place !== last && trail.length < MAX_TRAIL) trail.push({ place, atMs: nowMs() });
      last = place;
    };
    this.#turn = { mover, startMs: nowMs(), trail };
  }

  /** A position in steps, as others see it. */
  #placeOf(x: number, y: number): string {
    const grid = this.#grid;
    return `${Math.round(x / grid)},${Math.round(y / grid)}`;
  }
}
