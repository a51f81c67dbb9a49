import type { Logger } from 'pino';

/** One Ctrl-C can arrive twice: from the terminal, and forwarded by a package manager. */
const ECHO_MS = 1000;

/**
 * Starts something, and on SIGTERM or SIGINT stops it and exits 0. A signal during the start waits for it.
 * A second signal, or a stop that outlasts `stopLimitMs`, exits 1.
 */
export async function runUntilSignal(
  start: () => Promise<{ stop(): Promise<void> }>,
  { log, stopLimitMs }: { log: Logger; stopLimitMs: number },
): Promise<never> {
  const giveUp = (reason: string): never => {
    log.error(reason);
    return process.exit(1);
  };
  const signalled = new Promise<void>((resolve) => {
    let firstAt: number | undefined;
    const onSignal = (signal: NodeJS.Signals): void => {
      if (firstAt === undefined) {
        firstAt = performance.now();
        log.info({ signal }, 'stopping');
        setTimeout(giveUp, stopLimitMs, `still not stopped after ${stopLimitMs} ms: exiting`);
        resolve();
      } else if (performance.now() - firstAt > ECHO_MS) {
        giveUp('second signal: exiting without a clean stop');
      }
    };
    process.on('SIGTERM', onSignal).on('SIGINT', onSignal);
  });
  const running = await start();
  await signalled;
  await running.stop();
  log.info('stopped');
  return process.exit(0);
}
