import { SETTINGS } from '../../packages/features/src/parts.ts';

/** The chart works these out itself, or has values for them. So it does for every secret. */
const CHARTS_OWN =
  /^(host|port|adminPort|advertise|anonymous|simulate|worldUrl|rules|backendUrl|redis.*|fleetTls(Cert|Key|Ca))$/;

/** What the templates need to know of each setting that `settings` takes. */
export function chartSettings(): object {
  const entries = SETTINGS.all.flatMap((setting) => {
    // A proxy learns k from the shards. It must not restart with them: it has the avatars to insert again.
    const roles = setting.roles.filter((role) => role !== 'dev' && !(role === 'proxy' && setting.key === 'k'));
    if (setting.secret || CHARTS_OWN.test(setting.key) || roles.length === 0) return [];
    return [[setting.key, { variable: setting.variable, roles, default: setting.default }]];
  });
  return Object.fromEntries(entries);
}
