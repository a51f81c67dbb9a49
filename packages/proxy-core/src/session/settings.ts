import type { Settings } from '@kiwano/runtime/pure';

export type SessionSettings = Pick<
  Settings,
  'geometry' | 'tickHz' | 'resumeGraceMs' | 'maxHosted' | 'linkAllUpTo' | 'maxQueuedBytes' | 'maxStallMs'
>;

/** The time of the batch or the flush in hand, so that no frame needs to read a clock. */
export class ProxyTime {
  nowMs = 0;
  /** How long what is on its way through shards may take. */
  readonly patienceMs: number;

  constructor(tickHz: number) {
    this.patienceMs = 2000 + 3000 / tickHz;
  }
}
