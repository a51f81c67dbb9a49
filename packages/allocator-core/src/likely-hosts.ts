import { ignoreOutage, type Registry } from '@kiwano/registry/pure';

/**
 * The ids of the shards to which an avatar's proxy has links. There are none if no proxy has the avatar, and it is
 * undefined if the registry cannot say, as after the loss of that proxy.
 */
export async function likelyHosts(registry: Registry, avatar: string): Promise<string[] | undefined> {
  const read = async (): Promise<string[] | undefined> => {
    const proxy = await registry.holderOf(avatar);
    return proxy === undefined ? [] : (await registry.report('proxy', proxy))?.shards;
  };
  return read().catch(ignoreOutage);
}
