/** As a browser sends it: in lower case, without a default port or a last slash. */
function normalize(origin: string): string {
  const { protocol, host } = new URL(origin);
  return `${protocol}//${host}`.toLowerCase();
}

/** The check for `--allowed-origins`. Only browsers send an Origin, and other programs could send any. */
export function originCheck(allowedOrigins: string | undefined): (origin: string | undefined) => boolean {
  if (allowedOrigins === undefined) return () => true;
  const patterns = allowedOrigins.split(',').map((entry) => {
    const origin = normalize(entry.trim().replace('://*.', '://'));
    const [scheme, host] = origin.split('://');
    return entry.includes('://*.')
      ? (given: string) => given.startsWith(`${scheme}://`) && given.endsWith(`.${host}`)
      : (given: string) => given === origin;
  });
  return (origin) => origin === undefined || patterns.some((matches) => matches(origin.toLowerCase()));
}
