import type { Feature } from '../feature.ts';
import { loadProxy } from './host/load-proxy.ts';
import { NO_RULES, ProxyRules } from './proxy/proxy-rules.ts';
import { hooksOf } from './proxy/rules.ts';
import { RULE_SETTINGS } from './settings.ts';
import { ShardRules } from './shard/shard-rules.ts';

/** The game's own code, which decides what clients may do. It runs on the proxies. */
export const RULES: Feature = {
  name: 'rules',
  settings: RULE_SETTINGS,
  shard: (core) => new ShardRules(core),
  // Rules that are given as an object need no I/O, so the fault simulator runs them.
  proxy: (core) => (core.settings.rules ? new ProxyRules(core, hooksOf(core.settings.rules)) : NO_RULES),
  loadProxy,
  banner: ({ rules }) =>
    typeof rules === 'string' ? { note: `The rules in ${rules} are reloaded when you save them.` } : {},
};
