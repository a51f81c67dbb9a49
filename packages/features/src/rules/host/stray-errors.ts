import { wasThrownAtRules } from '../proxy/errors.ts';

/** Rules whose errors are not to end the process. `kiwano dev` has some on each of its proxies. */
export interface ErrorOwner {
  /** Whether the process runs nothing but Kiwano and the rules. */
  alone: boolean;
  raised(error: unknown): boolean;
  report(error: unknown): void;
}

const owners = new Set<ErrorOwner>();

/** After an error of its own, a proxy cannot trust its state. */
function isKiwanos(error: unknown, origin: NodeJS.UncaughtExceptionOrigin): boolean {
  const stack = String((error as Error | undefined)?.stack);
  if (stack.includes('broken invariant')) return true;
  // Once built, all of Kiwano is this one file. It also makes the rejections of `avatar` and `world`.
  return origin === 'uncaughtException' && stack.includes(import.meta.url) && !wasThrownAtRules(error);
}

function onUncaught(error: unknown, origin: NodeJS.UncaughtExceptionOrigin): void {
  const all = [...owners];
  // A library's error often has no trace of the rule that called it.
  const suspect = isKiwanos(error, origin) ? undefined : all.find(({ alone }) => alone);
  const owner = all.find((owner) => owner.raised(error)) ?? suspect;
  if (owner) owner.report(error);
  else if (process.listenerCount('uncaughtException') === 1) throw error;
}

/** Takes rejections that nobody awaits, and throws in the rules' timers and callbacks. The result undoes it. */
export function catchStrayErrors(owner: ErrorOwner): () => void {
  if (owners.size === 0) process.on('uncaughtException', onUncaught);
  owners.add(owner);
  return () => {
    owners.delete(owner);
    if (owners.size === 0) process.off('uncaughtException', onUncaught);
  };
}
