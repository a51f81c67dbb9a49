import { CrowdError } from './crowd-error.ts';
import type { Sight } from './expected-views.ts';

const TIMEOUT_MS = 10_000;

export type SpaceSights = Map<string, Partial<Sight>>;

/** What each space has in place of the flags. A gateway's welcome does not tell. */
export async function askSpaces(url: string, apiKey: string): Promise<SpaceSights> {
  const sights: SpaceSights = new Map();
  const query = new URLSearchParams({ limit: '1000' });
  const route = `${url.replace(/\/$/, '')}/v1/spaces`;
  for (;;) {
    const headers = { authorization: `Bearer ${apiKey}` };
    const response = await fetch(`${route}?${query}`, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(
      ({ message }: Error) => {
        throw new CrowdError(`cannot reach ${route}: ${message}`);
      },
    );
    // A fleet from before spaces.
    if (response.status === 404) return sights;
    if (!response.ok) throw new CrowdError(`${route} answered ${response.status}`);
    const { spaces, next } = (await response.json()) as {
      spaces: (Partial<Sight> & { name: string })[];
      next?: string;
    };
    for (const { name, ...sight } of spaces) sights.set(name, sight);
    if (next === undefined) return sights;
    query.set('after', next);
  }
}
