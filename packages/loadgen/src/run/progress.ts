/** Often enough to look alive on a terminal, and seldom enough to keep a log short. */
const TERMINAL_INTERVAL_MS = 200;
const LOG_INTERVAL_MS = 5000;

const CLEAR_LINE = '\r\x1b[K';

export interface ProgressStream {
  isTTY?: boolean;
  columns?: number;
  write(text: string): unknown;
}

/** On a terminal the status is one line that is redrawn. In a log it is a plain line every few seconds. */
export class Progress {
  readonly #stream: ProgressStream;
  readonly #redraws: boolean;
  #shownAtMs = Number.NEGATIVE_INFINITY;

  constructor(stream: ProgressStream) {
    this.#stream = stream;
    this.#redraws = stream.isTTY === true && process.env.TERM !== 'dumb';
  }

  /** `describe` is called only when its text will be shown. */
  status(describe: () => string, nowMs: number = performance.now()): void {
    if (nowMs - this.#shownAtMs < (this.#redraws ? TERMINAL_INTERVAL_MS : LOG_INTERVAL_MS)) return;
    this.#shownAtMs = nowMs;
    // A line that wraps cannot be cleared.
    const width = (this.#stream.columns || 80) - 1;
    this.#stream.write(this.#redraws ? CLEAR_LINE + describe().slice(0, width) : `${describe()}\n`);
  }

  /** A line that stays. */
  note(text: string): void {
    this.clear();
    this.#stream.write(`${text}\n`);
  }

  clear(): void {
    if (this.#redraws) this.#stream.write(CLEAR_LINE);
  }
}
