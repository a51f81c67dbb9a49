import type { Registry } from '@kiwano/registry/pure';

/** Gives whether the avatar was resumed. If it was not, it no longer can be. */
export async function releaseUnlessResumed(registry: Registry, id: string, connection: number): Promise<boolean> {
  for (let earlier: number | undefined; ; ) {
    const resumer = await registry.release(id, connection);
    if (await registry.wasResumed(id, connection)) return true;
    // A resume that was abandoned between the two calls has brought the claim back. One that stays is another visit's.
    if (resumer === undefined || resumer === earlier) return false;
    earlier = resumer;
  }
}
