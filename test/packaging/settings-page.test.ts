import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { settingsPage } from '../../scripts/settings-page.ts';

test('docs/reference/settings.md is up to date (pnpm generate:settings)', () => {
  expect(readFileSync(new URL('../../docs/reference/settings.md', import.meta.url), 'utf8')).toBe(settingsPage());
});
