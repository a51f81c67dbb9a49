/** Logic without I/O, which the fault simulator can run. */
const PURE = [
  '^packages/(geometry|shard-core|proxy-core)/',
  '^packages/features/src/[^/]+/(shard|proxy|replica|selection|simulation)/',
];
/** What that logic may import beside itself. */
const IMPORTED_BY_PURE = [
  '^packages/(protocol|server|features)/',
  '^packages/(runtime|registry)/src/pure\\.ts$',
  '^packages/rpc/src/messages\\.ts$',
  '^packages/auth/src/claims\\.ts$',
  '^packages/console/src/feed\\.ts$',
  '/(delaunator|flatqueue|robust-predicates)/',
];
const IO_LIBRARIES = '/node_modules/(@grpc|ioredis|fastify|ws|pino|prom-client|jose)/';
const TESTS = '\\.test\\.ts$|/testing(\\.ts$|/)|^packages/features/src/[^/]+/test/';

const forbid = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });

export default {
  forbidden: [
    forbid('no-cycle', 'Modules do not need each other, not even for types.', { pathNot: TESTS }, { circular: true }),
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
      { path: '^packages/(?!cli/)', pathNot: TESTS },
      { path: '^services/' },
    ),
    forbid(
      'nothing-imports-cli',
      'The CLI is the top.',
      { pathNot: ['^packages/cli/', '^test/', TESTS] },
      { path: '^packages/cli/' },
    ),
    forbid(
      'through-exports',
      'Another package is imported by its name, not by a relative path.',
      { path: '^((?:packages|services)/[^/]+)/', pathNot: TESTS },
      { path: '^(packages|services)/', pathNot: '^$1/', dependencyTypes: ['local'] },
    ),
    forbid(
      'no-test-code-in-source',
      'Test helpers are for tests.',
      { pathNot: ['^test/', TESTS] },
      { path: `${TESTS}|^test/` },
    ),
    forbid(
      'core-names-no-feature',
      'Only the services and the CLI know the features.',
      { path: '^packages/(?!features/|cli/)', pathNot: TESTS },
      { path: '^packages/features/' },
    ),
    forbid(
      'features-apart',
      'A feature needs no other, so that any one can be deleted.',
      { path: '^packages/features/src/([^/]+)/', pathNot: TESTS },
      { path: '^packages/features/src/([^/]+/|list|parts)', pathNot: '^packages/features/src/$1/' },
    ),
    forbid(
      'features-through-the-list',
      'Only the list names a feature.',
      { path: '^packages/features/src/(?!list)[^/]+$' },
      { path: '^packages/features/src/[^/]+/' },
    ),
    forbid(
      'pure-without-node',
      'Of Node, logic without I/O uses only hashes and random bytes.',
      { path: PURE, pathNot: TESTS },
      { dependencyTypes: ['core'], pathNot: 'crypto' },
    ),
    forbid(
      'pure-imports',
      'Logic without I/O imports only more of the same.',
      { path: PURE, pathNot: TESTS },
      { dependencyTypesNot: ['core'], pathNot: [...PURE, ...IMPORTED_BY_PURE] },
    ),
    forbid(
      'pure-without-io-libraries',
      'Nor does it reach a library that does I/O through other modules.',
      { path: PURE, pathNot: TESTS },
      { path: IO_LIBRARIES, reachable: true },
    ),
    forbid(
      'browser-safe',
      'The protocol, the SDK and the live map run in browsers.',
      { path: '^packages/(protocol/|client/|react/|console/src/(web/|feed))', pathNot: [TESTS, '-node\\.ts$'] },
      { dependencyTypes: ['core'] },
    ),
    forbid(
      'server-package-is-light',
      'Every rules file loads this package, so it needs only the protocol.',
      { path: '^packages/server/', pathNot: TESTS },
      { pathNot: '^packages/(protocol|server)/' },
    ),
    forbid(
      'sdk-stands-alone',
      'The protocol and the SDK need no other part of the workspace.',
      { path: '^packages/(protocol|client)/', pathNot: TESTS },
      { path: '^packages/(?!protocol/|client/)' },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules|^test/' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
