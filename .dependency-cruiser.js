/** State machines and kernels: messages in, messages out. */
const PURE = '^packages/(geometry|overlay|relay|objects|arbiters|simulation)/';
const TESTS = '\\.test\\.ts$|/testing(\\.ts$|/)';

const forbid = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });

export default {
  forbidden: [
    forbid(
      'no-cycle',
      'Modules do not need each other at run time.',
      {},
      { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    ),
    forbid('resolvable', 'An import must exist, and be a dependency of its package.', {}, { couldNotResolve: true }),
    forbid(
      'declared-dependency',
      "Source imports only the libraries in its own package.json, not the root's.",
      { pathNot: TESTS },
      { dependencyTypes: ['npm-no-pkg', 'npm-unknown'] },
    ),
    forbid(
      'services-apart',
      'Services import packages, never each other.',
      { path: '^services/([^/]+)/' },
      { path: '^services/', pathNot: '^services/$1/' },
    ),
    forbid(
      'only-cli-imports-services',
      'Only the CLI composes services.',
      { path: '^packages/(?!cli/)' },
      { path: '^services/' },
    ),
    forbid('nothing-imports-cli', 'The CLI is the top.', { pathNot: '^packages/cli/' }, { path: '^packages/cli/' }),
    forbid(
      'through-exports',
      'Another package is imported by its name, not by a relative path.',
      { path: '^((?:packages|services)/[^/]+)/', pathNot: TESTS },
      { path: '^(packages|services)/', pathNot: '^$1/', dependencyTypes: ['local'] },
    ),
    forbid('no-test-code-in-source', 'Test helpers are for tests.', { pathNot: TESTS }, { path: `${TESTS}|^test/` }),
    forbid(
      'pure-without-node',
      'State machines do no I/O, so they import nothing from Node.',
      { path: PURE, pathNot: TESTS },
      { dependencyTypes: ['core'] },
    ),
    forbid(
      'pure-imports',
      'State machines import only code without I/O; of rpc, that is @kiwano/rpc/messages.',
      { path: PURE, pathNot: TESTS },
      {
        dependencyTypesNot: ['core'],
        pathNot: [
          PURE,
          '^packages/protocol/',
          '^packages/rpc/src/messages\\.ts$',
          '/(delaunator|flatqueue|robust-predicates)/',
        ],
      },
    ),
    forbid(
      'messages-without-grpc',
      '@kiwano/rpc/messages brings no network with it.',
      { path: '^packages/rpc/src/messages\\.ts$' },
      { path: '@grpc', reachable: true },
    ),
    forbid(
      'browser-safe',
      'The protocol, the SDK and the live map run in browsers.',
      { path: '^packages/(protocol/|client/|console/src/(web/|feed))', pathNot: TESTS },
      { dependencyTypes: ['core'] },
    ),
    forbid(
      'sdk-stands-alone',
      'The protocol and the SDK need no other part of the workspace.',
      { path: '^packages/(protocol|client)/', pathNot: TESTS },
      { path: '^packages/(?!protocol/|client/)' },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
