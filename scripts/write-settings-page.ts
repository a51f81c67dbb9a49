import { writeFileSync } from 'node:fs';
import { settingsPage } from '../packages/runtime/src/settings-page.ts';

writeFileSync('docs/settings.md', settingsPage());
