import { writeFile } from 'node:fs/promises';
import { KERNEL_MODULE, kernelModuleText } from './kernel-module.ts';

await writeFile(KERNEL_MODULE, await kernelModuleText());
