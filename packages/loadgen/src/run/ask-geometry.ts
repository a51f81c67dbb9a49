import { setTimeout as sleep } from 'node:timers/promises';
import type { Geometry } from '@kiwano/geometry';

const TIMEOUT_MS = 5000;
const RETRY_MS = 250;

/** Undefined if the allocator does not say. One that cannot be reached is reported when the crowd tries to join. */
export async function askGeometry(url: string): Promise<Geometry | undefined> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  for (;;) {
    const response = await fetch(`${url.replace(/\/$/, '')}/map/world`, { signal }).catch(() => undefined);
    const body = (await response?.json().catch(() => undefined)) as { geometry?: unknown } | null | undefined;
    if (body?.geometry === 'plane' || body?.geometry === 'sphere') return body.geometry;
    // No shard has reported yet.
    if (response?.status !== 503) return undefined;
    await sleep(RETRY_MS);
  }
}
