import type { Timer } from '@kiwano/runtime/pure';
import { ignoreOutage, type Registry } from './registry.ts';

/** Runs a task now, at intervals, and as soon as the registry is back. Runs never overlap, and outlive outages. */
export class Routine {
  readonly #task: () => Promise<void>;
  readonly #timer: Timer;
  readonly #unsubscribe: () => void;
  #running: Promise<void> | undefined;
  #again = false;
  #stopped = false;

  constructor(registry: Registry, intervalMs: number, task: () => Promise<void>) {
    this.#task = task;
    this.#timer = registry.clock.every(intervalMs, () => this.run());
    this.#unsubscribe = registry.onConnect(() => this.run());
    // Later, so that the task may refer to whatever its caller is still constructing.
    queueMicrotask(() => this.run());
  }

  get stopped(): boolean {
    return this.#stopped;
  }

  run(): void {
    if (this.#stopped) return;
    this.#again = this.#running !== undefined;
    this.#running ??= this.#task()
      .catch(ignoreOutage)
      .finally(() => {
        this.#running = undefined;
        if (this.#again) this.run();
      });
  }

  /** Resolves once the run that is under way is over. */
  async settled(): Promise<void> {
    await this.#running;
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    this.#timer.cancel();
    this.#unsubscribe();
    await this.#running;
  }
}
