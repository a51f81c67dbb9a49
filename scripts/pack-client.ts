// Packs the SDK of the last build as a package of its own, for pages that should not install the server.
import { execSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import root from '../package.json' with { type: 'json' };

const manifest = {
  name: 'kiwano-client',
  version: root.version,
  description: "Kiwano's SDK and React hooks, without the server",
  license: root.license,
  type: 'module',
  sideEffects: false,
  types: './dist/client.d.ts',
  exports: { '.': root.exports['./client'], './react': root.exports['./react'], './package.json': './package.json' },
  typesVersions: { '*': { react: root.typesVersions['*'].react } },
  // Only the build for Node imports it.
  dependencies: { ws: root.dependencies.ws },
  peerDependencies: root.peerDependencies,
  peerDependenciesMeta: root.peerDependenciesMeta,
};

const README = `# kiwano-client

${manifest.description}.

\`kiwano-client\` is the same as \`kiwano/client\`, and \`kiwano-client/react\` is the same as \`kiwano/react\`. In Kiwano's
repository, docs/reference/sdk.md and docs/guides/react.md describe them.
`;

const folder = mkdtempSync(join(tmpdir(), 'kiwano-client-'));
try {
  const built = readdirSync('dist').filter((name) => /^(client|react)\./.test(name));
  for (const file of ['LICENSE', ...built.map((name) => join('dist', name))]) cpSync(file, join(folder, file));
  writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
  writeFileSync(join(folder, 'README.md'), README);
  const packed = `${manifest.name}-${manifest.version}.tgz`;
  execSync('npm pack --loglevel error', { cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] });
  cpSync(join(folder, packed), packed);
  console.log(packed);
} finally {
  rmSync(folder, { recursive: true });
}
