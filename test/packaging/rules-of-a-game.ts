import { defineRules } from '@kiwano/server';

/** It uses `world`, so that the proxy also starts its own server API. */
export default defineRules({ join: async (_avatar, world) => (await world.listFleet()).proxies.length > 0 });
