import { readFileSync } from 'node:fs';
import { SETTINGS } from '@kiwano/features';
import { expect, test } from 'vitest';

const read = (page: string) => readFileSync(new URL(`../../../docs/${page}`, import.meta.url), 'utf8');

test("each limit in docs/guides/access.md is a proxy's setting, whose true default is on the settings page", () => {
  const page = read('guides/access.md');
  const rows = [...page.matchAll(/^\| `(--[a-z-]+)` \|/gm)];
  const defaults = new Map(SETTINGS.of('proxy').map((setting) => [setting.flag, setting.default]));
  const reference = read('reference/settings.md').matchAll(/^\| `(--[a-z-]+)` \| `\w+` \| `?([^`|]+)`? \|/gm);
  const documented = new Map(Array.from(reference, ([, flag, value]) => [flag, value]));
  expect(rows.length).toBeGreaterThan(10);
  for (const [, flag] of rows) {
    expect(defaults.has(flag), flag).toBe(true);
    expect(documented.get(flag), flag).toBe(String(defaults.get(flag) ?? 'none'));
  }
  expect(page, 'defaults stand only on the settings page').not.toMatch(/^\| `--[a-z-]+` \| ([\d,]+|none) \|/m);
});
