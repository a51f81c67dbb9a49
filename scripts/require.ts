import { createRequire } from 'node:module';

/** The build puts this in the fleet's bundles, which load their CommonJS libraries with it. */
export const requireLibrary: NodeJS.Require = createRequire(import.meta.url);
