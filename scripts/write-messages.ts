import { execFileSync } from 'node:child_process';

/** Each folder of .proto files, and where its TypeScript goes. A feature's lands beside its .proto file. */
const MODULES = [
  ['packages/rpc/proto', 'packages/rpc/src/generated'],
  ['packages/features/src', 'packages/features/src'],
];

for (const [input, output] of MODULES)
  execFileSync('buf', ['generate', input, '--template', 'buf.gen.yaml', '--output', output], { stdio: 'inherit' });
