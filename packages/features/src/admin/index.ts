import type { Feature } from '../feature.ts';
import { addMapPage, addMapRoutes } from './api/map-routes.ts';
import { addAvatarRoutes } from './api/routes.ts';
import { ProxyCommands } from './proxy/commands.ts';
import { ShardAdmin } from './shard/shard-admin.ts';

/** The server API's routes for avatars, and the live map. */
export const ADMIN: Feature = {
  name: 'admin',
  shard: (core, { clock }) => new ShardAdmin(core, clock),
  proxy: (core) => new ProxyCommands(core),
  api: (allocator) => ({
    addOpenRoutes: (app) => addMapPage(app, allocator),
    addRoutes(scope, { controls }): void {
      addAvatarRoutes(scope, allocator);
      addMapRoutes(scope, allocator, controls);
    },
  }),
};
