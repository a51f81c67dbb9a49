import type { Avatar } from '@kiwano/client';
import type { Findings } from './findings.ts';

/** A move carries its time as its heading, in this unit. */
export const HEADING_MS = 10;

const MAX_GAP_MS = 1000;
const UPDATE = 'an update';

/** Notes whatever one player should not notice. Everybody moves ten times a second, and numbers its messages. */
export class Witness {
  /** The last number on each channel of each sender. */
  readonly heard = new Map<string, number>();
  /** When the last update came, and the last move of each neighbor. */
  readonly #lastMs = new Map<string, number>();
  readonly #id: string;
  readonly #findings: Findings;
  readonly #timers: (() => void)[];
  readonly #others: (() => void)[];

  constructor(avatar: Avatar, findings: Findings, listensTo: (channel: string) => boolean) {
    const { id, neighbors } = avatar;
    this.#id = id;
    this.#findings = findings;
    const moveOf = (other) => `a move of ${other.id}`;
    for (const what of [UPDATE, ...[...neighbors.values()].map(moveOf)]) this.#saw(what);
    const listen = (listeners) => Object.entries(listeners).map(([event, listener]) => avatar.on(event, listener));
    this.#timers = listen({
      update: () => this.#saw(UPDATE),
      enter: (other) => this.#saw(moveOf(other)),
      move: (other) => {
        this.#saw(moveOf(other));
        const lateMs = Math.round(performance.now() - other.heading * HEADING_MS);
        if (lateMs >= MAX_GAP_MS) findings.add('gap', id, `got ${moveOf(other)} ${lateMs} ms late`);
      },
      leave: (other) => {
        this.#saw(moveOf(other));
        this.#lastMs.delete(moveOf(other));
      },
    });
    this.#others = listen({
      message: ({ from, data }) => listensTo(data.channel) && this.#hear(`${from} on ${data.channel}`, data.number),
      drop: ({ code, reason }) => findings.add('drop', id, `lost its connection with ${code} ${reason}`),
      reconnect: ({ resumed }) => findings.add('drop', id, resumed ? 'has resumed' : 'has joined anew'),
      error: ({ code, message }) => findings.add(code === 'bad_reply' ? 'fault' : 'refusal', id, `${code}: ${message}`),
      close: ({ code, reason }) => findings.add('fault', id, `was closed with ${code} ${reason}`),
    });
  }

  /** What it has been waiting for too long. */
  get overdue() {
    const late = [...this.#lastMs].filter(([, lastMs]) => performance.now() - lastMs >= MAX_GAP_MS);
    return late.map(([what]) => `${this.#id} waits for ${what}`);
  }

  /** Call before the crowd stands still. */
  stopTiming() {
    for (const what of this.#lastMs.keys()) this.#saw(what);
    for (const stop of this.#timers) stop();
  }

  stop() {
    for (const stop of [...this.#timers, ...this.#others]) stop();
  }

  #saw(what: string) {
    const nowMs = performance.now();
    const gapMs = nowMs - (this.#lastMs.get(what) ?? nowMs);
    this.#lastMs.set(what, nowMs);
    this.#findings.longestGapMs = Math.max(this.#findings.longestGapMs, gapMs);
    if (gapMs >= MAX_GAP_MS) this.#findings.add('gap', this.#id, `waited ${Math.round(gapMs)} ms for ${what}`);
  }

  #hear(source: string, number: number) {
    const last = this.heard.get(source) ?? 0;
    this.heard.set(source, Math.max(last, number));
    if (number !== last + 1)
      this.#findings.add(number > last ? 'loss' : 'fault', this.#id, `got ${number} after ${last} from ${source}`);
  }
}
