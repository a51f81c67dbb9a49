import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { KERNEL_MODULE, kernelModuleText } from '../../scripts/kernel-module.ts';

test('the compiled kernel matches its source (pnpm generate:kernel)', async () => {
  expect(readFileSync(KERNEL_MODULE, 'utf8')).toBe(await kernelModuleText());
});
