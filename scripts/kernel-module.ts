import { fileURLToPath } from 'node:url';
import asc from 'assemblyscript/asc';

const overlay = new URL('../packages/shard-core/', import.meta.url);

export const KERNEL_MODULE = new URL('src/views/generated/kernel-bytes.ts', overlay);

async function compile(entry: string): Promise<string> {
  let binary: Uint8Array = new Uint8Array(0);
  const options =
    '-O3 --converge --noAssert --runtime stub --importMemory --noExportMemory --enable simd --outFile kernel.wasm';
  const { error, stderr } = await asc.main([entry, '--baseDir', fileURLToPath(overlay), ...options.split(' ')], {
    writeFile: (_name, contents) => {
      binary = contents as Uint8Array;
    },
  });
  if (error) throw new Error(`the kernel does not compile:\n${stderr}`);
  return Buffer.from(binary).toString('base64');
}

/** Compiles packages/shard-core/assembly, and returns a TypeScript module that holds the result. */
export async function kernelModuleText(): Promise<string> {
  return `// Generated from packages/shard-core/assembly by \`pnpm generate:kernel\`.
export const KERNEL_BASE64 =\n  '${await compile('assembly/index.ts')}';
export const NEAR_BASE64 =\n  '${await compile('assembly/near.ts')}';
`;
}
