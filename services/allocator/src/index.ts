import { Allocator, addAllocatorRoutes } from '@kiwano/allocator-core';
import { apiFeatures, type FleetContext } from '@kiwano/features';
import { createHttpServer, joinHostPort, listen, type Role } from '@kiwano/runtime';

export async function startAllocator(context: FleetContext): Promise<Role & { port: number }> {
  const { settings, log } = context;
  const allocator = new Allocator(context, (self) => apiFeatures(self, context.stores));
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
