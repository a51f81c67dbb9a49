/** A run cannot go on. The message is one line that says why. */
export class CrowdError extends Error {
  override name = 'CrowdError';
  readonly exitCode = 1;
}
