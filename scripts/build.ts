import { writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { parseArgs } from 'node:util';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };
import { mapPage } from '../packages/console/src/page.ts';

const CLIENT = 'packages/client/src/index.ts';
const REACT = 'packages/react/src/index.ts';
const SERVER = 'packages/cli/src/server-entry.ts';

/** The workspace's packages go into the bundle. The root's dependencies stay outside, where users can update them. */
async function bundle(entry: string, outfile: string, options: BuildOptions): Promise<void> {
  const { metafile } = await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    format: 'esm',
    metafile: true,
    logLevel: 'warning',
    ...options,
  });
  const bundled = Object.entries(metafile?.outputs[outfile].inputs ?? {});
  const stray = bundled.find(([path, { bytesInOutput }]) => bytesInOutput > 0 && path.includes('node_modules/'));
  if (stray) throw new Error(`${outfile} would contain ${stray[0]}: is that library in the root's dependencies?`);
}

/** Puts the finished live map in the bundle, so that an installed package needs neither its sources nor esbuild. */
const finishedMap: Plugin = {
  name: 'finished-map',
  setup({ onLoad }): void {
    onLoad({ filter: /packages[\\/]console[\\/]src[\\/]page\.ts$/ }, async () => ({
      contents: `export const mapPage = async () => (${JSON.stringify(await mapPage())});`,
    }));
  },
};

const COMMONJS = /^(@fastify\/swagger|@grpc\/grpc-js|fastify|ioredis|ipaddr\.js|pino|prom-client|standardwebhooks)$/;

/** A fleet in one process may never need it. */
const LOADED_AT_FIRST_USE = 'ioredis';

/** To `import` a CommonJS library, Node first scans its source for names, which takes as long as loading it. */
const requiredLibraries: Plugin = {
  name: 'required-libraries',
  setup({ initialOptions, onResolve, onLoad }): void {
    initialOptions.inject = ['scripts/require.ts'];
    onResolve({ filter: COMMONJS }, ({ path }) => ({ path, namespace: 'required' }));
    onLoad({ filter: /./, namespace: 'required' }, ({ path }) => {
      const library = `requireLibrary('${path}')`;
      if (path !== LOADED_AT_FIRST_USE) return { contents: `module.exports = ${library};` };
      const getters = Object.keys(createRequire(import.meta.url)(path)).map(
        (name) => `get ${name}() { return ${library}.${name}; }`,
      );
      return { contents: `module.exports = { ${getters.join(', ')} };` };
    });
  },
};

async function bundleTypes(): Promise<void> {
  const { generateDtsBundle } = await import('dts-bundle-generator');
  const output = { noBanner: true, exportReferencedTypes: false };
  const entries = [CLIENT, SERVER, REACT].map((filePath) => ({ filePath, output }));
  const [client, server, react] = generateDtsBundle(entries, { preferredConfigPath: 'scripts/tsconfig.types.json' });
  for (const [name, types] of Object.entries({ server, react, client }))
    for (const ending of ['d.cts', 'd.ts']) await writeFile(`dist/${name}.${ending}`, types);
}

const { values } = parseArgs({ options: { 'no-types': { type: 'boolean' } } });
const forNode: BuildOptions = { platform: 'node', target: 'node20', external: Object.keys(manifest.dependencies) };
const forFleet: BuildOptions = { ...forNode, plugins: [finishedMap, requiredLibraries] };
const forBrowsers: BuildOptions = { platform: 'browser', target: 'es2022' };
// By this directive, a framework with server components knows that the hooks run in the browser.
const forReact: BuildOptions = { ...forBrowsers, external: ['react'], banner: { js: "'use client';" } };

await Promise.all([
  bundle('packages/cli/src/main.ts', manifest.bin.kiwano, forFleet),
  // Every rules file loads the first, and only `startWorld` the second.
  bundle(SERVER, 'dist/server.js', forNode),
  bundle('packages/cli/src/test-world.ts', 'dist/test-world.js', forFleet),
  bundle(CLIENT, 'dist/client.js', forNode),
  // It imports nothing, so a page can load it without a bundler.
  bundle(CLIENT, 'dist/client.browser.js', forBrowsers),
  bundle(REACT, 'dist/react.js', forReact),
  // For `require`. Jest has a loader of its own, which cannot require an ES module as Node can.
  bundle(SERVER, 'dist/server.cjs', { ...forNode, format: 'cjs' }),
  bundle(CLIENT, 'dist/client.cjs', { ...forNode, format: 'cjs' }),
  bundle(CLIENT, 'dist/client.browser.cjs', { ...forBrowsers, format: 'cjs' }),
  bundle(REACT, 'dist/react.cjs', { ...forReact, format: 'cjs' }),
]);
if (!values['no-types']) await bundleTypes();
