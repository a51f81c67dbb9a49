// Runs the world and serves the page. Each reloads its own files when you save them.
import { startWorld } from 'kiwano/server';
import { createServer } from 'vite';
import settings from './settings.json' with { type: 'json' };

const world = await startWorld({
  ...settings,
  rules: 'src/rules.ts',
  anonymous: true,
  logLevel: 'warn',
});
process.env.VITE_WORLD_URL = world.url;

const page = await createServer({
  clearScreen: false,
});
await page.listen();

console.log(`
  Play       ${page.resolvedUrls?.local[0]}
  Live map   ${world.url}/#key=${world.apiKey}
`);
