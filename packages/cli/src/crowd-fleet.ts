import { SETTINGS } from '@kiwano/features';
import { askGeometry, type Geometry } from '@kiwano/loadgen';
import { choice, type Flag, type GivenFlags, readFlags } from '@kiwano/runtime';
import { defaultFor, type Settings, text, UsageError } from '@kiwano/runtime/pure';
import { startDevFleet } from './dev-fleet.ts';

const OWN_FLEET_SETTINGS = SETTINGS.of('dev').filter(({ key }) =>
  ['shards', 'proxies', 'splitAt', 'k', 'nearCount', 'nearRadius', 'tickHz', 'lingerMs', 'logLevel'].includes(key),
);

/** The settings of `kiwano dev` that matter to a crowd. */
export const OWN_FLEET_FLAGS: Record<string, Flag> = Object.fromEntries(
  OWN_FLEET_SETTINGS.map((setting) => {
    const { key, kind, help } = setting;
    return key === 'splitAt'
      ? [key, { ...kind, help: `${help}. Unset, it is low enough for the crowd to use every shard` }]
      : [key, { ...kind, help, default: defaultFor(setting, 'dev') }];
  }),
);

function isHttpUrl(text: string): boolean {
  return /^https?:\/\/[^\s@?#]+$/.test(text) && URL.canParse(text);
}

export const RUNNING_FLEET_FLAGS = {
  url: {
    ...text('url', "an allocator's address, such as http://127.0.0.1:7400", isHttpUrl),
    help: 'The allocator of a running fleet. Unset, the command starts a fleet of its own',
  },
  apiKey: {
    ...text('key', 'printable ASCII without spaces', (text) => /^[!-~]+$/.test(text)),
    help: "That fleet's key, to count its shards and transfers, and to join if it requires tokens",
  },
} satisfies Record<string, Flag>;

export const GEOMETRY_FLAGS = {
  geometry: { ...choice(['plane', 'sphere']), help: "The shape of the world. Unset, a running fleet's own, or plane" },
} satisfies Record<string, Flag>;

/** A running fleet has the last word. The flag serves where an ingress does not pass the question on. */
export async function chooseGeometry(given: GivenFlags): Promise<Geometry> {
  const { geometry } = readFlags(GEOMETRY_FLAGS, given);
  const { url } = readFlags(RUNNING_FLEET_FLAGS, given);
  const actual = url === undefined ? undefined : await askGeometry(url);
  if (actual && given.geometry && geometry !== actual)
    throw new UsageError(`--geometry is ${geometry}, but the world at ${url} is a ${actual}`);
  return actual ?? geometry ?? 'plane';
}

export interface CrowdFleet {
  url: string;
  apiKey?: string;
  stop(): Promise<void>;
}

/** Checks the flags now, and gives what opens the fleet once the size of the crowd is known. */
export function chooseFleet(given: GivenFlags): (peak: number, geometry: Geometry) => Promise<CrowdFleet> {
  const { url, apiKey } = readFlags(RUNNING_FLEET_FLAGS, given);
  if (url !== undefined) {
    const idle = OWN_FLEET_SETTINGS.find(({ key }) => given[key] !== undefined);
    if (idle) throw new UsageError(`${idle.flag} has no effect with --url: it is set where that fleet is started`);
    return async () => ({ url, apiKey, stop: async () => {} });
  }
  const settings = readFlags(OWN_FLEET_FLAGS, given) as Partial<Settings>;
  const shards = settings.shards ?? SETTINGS.defaults('dev').shards;
  // Half an even share, so that every shard is at work well before a growing crowd is whole.
  return (peak, geometry) =>
    startDevFleet({ ...settings, geometry, splitAt: settings.splitAt ?? Math.ceil(peak / shards / 2) });
}
