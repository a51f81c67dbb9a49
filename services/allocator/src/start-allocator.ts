import type { ObjectStore, Registry } from '@kiwano/registry';
import { createHttpServer, joinHostPort, listen, type Role, type RoleContext } from '@kiwano/runtime';
import { Allocator } from './allocator.ts';
import { addAllocatorRoutes } from './routes.ts';

export async function startAllocator(
  context: RoleContext & { registry: Registry; objects: ObjectStore },
): Promise<Role & { port: number }> {
  const { settings, log } = context;
  const allocator = new Allocator(context);
  const app = createHttpServer(log);
  addAllocatorRoutes(app, allocator, { apiKey: settings.apiKey });
  const port = await listen(app, settings.host, settings.port).catch(async (error: unknown) => {
    await allocator.stop();
    throw error;
  });
  log.info({ address: joinHostPort(settings.host, port) }, 'allocator is listening');
  return {
    port,
    ready: () => app.server.listening && allocator.ready(),
    // Requests take milliseconds, and a caller can ask another allocator, so there is no drain.
    async stop(): Promise<void> {
      await app.close();
      await allocator.stop();
    },
  };
}
