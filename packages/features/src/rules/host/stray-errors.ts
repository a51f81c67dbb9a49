/** Rules whose errors are not to end the process. `kiwano dev` has some on each of its proxies. */
export interface ErrorOwner {
  raised(error: unknown): boolean;
  report(error: unknown): void;
}

const owners = new Set<ErrorOwner>();

function onUncaught(error: unknown, origin: NodeJS.UncaughtExceptionOrigin): void {
  const [first] = owners;
  // A library's rejection has no trace of the rule that called it.
  const suspect = origin === 'unhandledRejection' && !String(error).includes('broken invariant') ? first : undefined;
  const owner = [...owners].find((owner) => owner.raised(error)) ?? suspect;
  if (owner) owner.report(error);
  else if (process.listenerCount('uncaughtException') === 1) throw error;
}

/** Takes rejections that nobody awaits, and throws in the rules' own timers. The result undoes it. */
export function catchStrayErrors(owner: ErrorOwner): () => void {
  if (owners.size === 0) process.on('uncaughtException', onUncaught);
  owners.add(owner);
  return () => {
    owners.delete(owner);
    if (owners.size === 0) process.off('uncaughtException', onUncaught);
  };
}
