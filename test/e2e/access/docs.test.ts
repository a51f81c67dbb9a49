import { readFileSync } from 'node:fs';
import { SETTINGS } from '@kiwano/features';
import { expect, test } from 'vitest';

test('docs/guides/access.md gives the true default of each limit', () => {
  const page = readFileSync(new URL('../../../docs/guides/access.md', import.meta.url), 'utf8');
  const rows = [...page.matchAll(/^\| `(--[a-z-]+)` \| ([\d,]+|none) \|/gm)];
  const defaults = new Map(SETTINGS.of('proxy').map((setting) => [setting.flag, setting.default]));
  expect(rows.length).toBeGreaterThan(10);
  for (const [, flag, value] of rows) {
    expect(defaults.has(flag), flag).toBe(true);
    expect(defaults.get(flag)?.toLocaleString('en-US') ?? 'none', flag).toBe(value);
  }
});
