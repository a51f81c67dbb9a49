import { type Frame, readFrame } from '../feed.ts';
import { type Api, ApiError } from './api.ts';

const INTERVAL_MS = 250;
/** A larger frame is asked for half as often. */
const LARGE_FRAME_BYTES = 50_000;
const RETRY_MS = 1000;

export type FeedStatus = 'live' | 'lost' | 'locked';

/** Asks for one frame after another, but not without a key, and not while the tab is hidden. */
export async function watchCrowd(
  api: Api,
  on: { frame(frame: Frame): void; status(status: FeedStatus): void; refused(): void },
): Promise<never> {
  for (;;) {
    let nextMs = performance.now() + INTERVAL_MS;
    const { key, space } = api;
    if (!key) on.status('locked');
    else if (!document.hidden) {
      try {
        const response = await api.request(`map/crowd?${new URLSearchParams({ space })}`);
        const bytes = new Uint8Array(await response.arrayBuffer());
        if (bytes.length > LARGE_FRAME_BYTES) nextMs += INTERVAL_MS;
        if (space === api.space) on.frame(readFrame(bytes));
        on.status('live');
      } catch (error) {
        if (error instanceof ApiError && error.status === 401 && api.key === key) on.refused();
        else {
          on.status('lost');
          nextMs += RETRY_MS;
        }
      }
    }
    await new Promise((resolve) => setTimeout(resolve, nextMs - performance.now()));
  }
}
