import { FEATURES } from '@kiwano/features';
import { createRoleContext, runUntilSignal } from '@kiwano/runtime';
import type { Settings } from '@kiwano/runtime/pure';
import { type DevFleet, startDevFleet } from './dev-fleet.ts';
import { CLOSE_LIMIT_MS } from './run-role.ts';

function count(amount: number, one: string, many: string): string {
  return `${amount} ${amount === 1 ? one : many}`;
}

function banner({ url, apiKey }: DevFleet, settings: Settings): string {
  const parts = [count(settings.shards, 'shard', 'shards'), count(settings.proxies, 'proxy', 'proxies')];
  if (settings.bots > 0) parts.push(count(settings.bots, 'bot', 'bots'));
  const extras = FEATURES.flatMap((feature) => feature.banner?.(settings) ?? []);
  parts.push(...extras.flatMap(({ running }) => running || []));
  // A key that the user chose may be a real secret, and this output may end up in a log.
  const shownKey = settings.apiKey === undefined ? apiKey : 'YOUR_API_KEY';
  const tokens = settings.jwtSecret ?? settings.jwksUrl;
  return `
Kiwano is running with ${new Intl.ListFormat('en-GB').format(parts)}.

  Live map     ${url}/#key=${shownKey}
  Connect to   ${url}
  See shards   curl -H "Authorization: Bearer ${shownKey}" ${url}/v1/fleet
  Metrics      ${url}/metrics

${extras.flatMap(({ note }) => note ?? []).join('\n')}
${tokens ? 'A client needs a token to join.' : 'Anyone who can reach this address may join.'} Ctrl-C stops it.
`;
}

export async function runDev(settings: Settings): Promise<never> {
  const { log } = createRoleContext(settings, { role: 'dev' });
  const start = async (): Promise<DevFleet> => {
    const fleet = await startDevFleet(settings);
    console.log(banner(fleet, settings));
    return fleet;
  };
  return runUntilSignal(start, { log, stopLimitMs: 2 * CLOSE_LIMIT_MS });
}
