import type { Link } from './link.ts';

/** Closing removes the avatars too, so a server that does not answer is not worth a long wait. */
const ANSWER_TIMEOUT_MS = 2000;

/** Closes the link once a last request is answered, which shows that all before it was read. Resolves at `close`. */
export function farewell(
  link: Link,
  owner: { on(event: 'close', listener: () => void): unknown },
  lastRequest: () => Promise<unknown>,
): Promise<void> {
  return new Promise((resolve) => {
    const close = (): void => link.close();
    const timer = setTimeout(close, ANSWER_TIMEOUT_MS);
    owner.on('close', () => {
      clearTimeout(timer);
      resolve();
    });
    link.stopReconnecting();
    if (link.up) lastRequest().then(close, close);
    else close();
  });
}
