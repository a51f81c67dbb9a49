import { type Registry, type Watch, watchMembers } from '@kiwano/registry';

/** Calls `lost` when a proxy that had clients is no longer listed. */
export function watchForLostProxies(registry: Registry, lost: () => void): Watch {
  let serving: string[] = [];
  return watchMembers(registry, 'proxy', (proxies) => {
    const listed = new Set(proxies.map(({ id }) => id));
    if (serving.some((id) => !listed.has(id))) lost();
    serving = proxies.filter(({ connections }) => connections > 0).map(({ id }) => id);
  });
}
