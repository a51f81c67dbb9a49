import type { Relocate } from '@kiwano/protocol';

/** A drain does not wait for a camera that has stayed so often. */
const MAX_TRIES = 3;

/** The old proxy's part in moving a camera. A camera has no messages to lose, so each step follows the last at once. */
export class CameraDeparture {
  readonly #tell: (step: Relocate) => void;
  #awaited: 'ready' | 'pause' | 'stay' | undefined;
  #tries = 0;

  constructor(tell: (step: Relocate) => void) {
    this.#tell = tell;
  }

  /** Returns false if asking is of no more use. */
  ask(): boolean {
    if (this.#awaited) return true;
    if (this.#tries++ >= MAX_TRIES) return false;
    this.#awaited = 'ready';
    this.#tell({ type: 'relocate', step: 'open', draining: true });
    return true;
  }

  hear({ step }: Relocate): undefined {
    if (step === 'stay') this.#awaited = undefined;
    else if (step === this.#awaited) {
      this.#awaited = step === 'ready' ? 'pause' : 'stay';
      this.#tell({ type: 'relocate', step: step === 'ready' ? 'pause' : 'switch' });
    }
  }
}
