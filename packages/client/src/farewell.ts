import type { Link } from './link.ts';

/** Closing removes the avatars too, so a server that does not answer is not worth a long wait. */
export const LEAVE_TIMEOUT_MS = 2000;

/** Closes the link when `finish` has had its last answers, or time is up. Resolves at `close`. */
export function farewell(
  link: Link,
  owner: { on(event: 'close', listener: () => void): unknown },
  finish: (close: () => void) => void,
): Promise<void> {
  return new Promise((resolve) => {
    const close = (): void => link.close();
    const timer = setTimeout(close, LEAVE_TIMEOUT_MS);
    owner.on('close', () => {
      clearTimeout(timer);
      resolve();
    });
    link.stopReconnecting();
    if (link.up) finish(close);
    else close();
  });
}
