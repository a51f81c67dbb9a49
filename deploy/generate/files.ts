import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { z } from 'zod';
import { proxies } from '../dashboards/proxies.ts';
import { shards } from '../dashboards/shards.ts';
import { world } from '../dashboards/world.ts';
import { chartSettings } from './chart-settings.ts';
import { valuesPage } from './values-page.ts';
import { VALUES } from './values-schema.ts';

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** The text of each generated file, by its path from the root. */
export function generatedFiles(): Record<string, string> {
  return {
    'helm/kiwano/values.schema.json': json(z.toJSONSchema(VALUES, { target: 'draft-7' })),
    'helm/kiwano/files/settings.json': json(chartSettings()),
    'helm/kiwano/files/dashboards/world.json': json(world.build()),
    'helm/kiwano/files/dashboards/shards.json': json(shards.build()),
    'helm/kiwano/files/dashboards/proxies.json': json(proxies.build()),
    'docs/reference/helm-values.md': valuesPage(parse(readFileSync('helm/kiwano/values.yaml', 'utf8'))),
  };
}
