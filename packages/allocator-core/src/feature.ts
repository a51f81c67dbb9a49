import type { FastifyInstance } from 'fastify';

/** A feature's part of the server API. */
export interface ApiFeature {
  /** Routes that need no key. */
  addOpenRoutes?(app: FastifyInstance): void;
  /** Routes behind the key. `controls` says whether the live map's buttons are served too. */
  addRoutes?(scope: FastifyInstance, options: { controls: boolean }): void;
  /** An empty space is being deleted, with all that is stored of it. */
  forgetSpace?(name: string): Promise<void>;
  stop?(): void;
}
