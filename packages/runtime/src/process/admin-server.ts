import { addProbeRoutes, createHttpServer, listen } from './http.ts';
import type { RoleContext } from './role.ts';

export interface AdminServer {
  port: number;
  stop(): Promise<void>;
}

/** Serves /healthz, /readyz and /metrics on `adminPort`, if that is set. */
export async function startAdminServer(
  { settings, log, metrics }: RoleContext,
  ready: () => boolean,
): Promise<AdminServer | undefined> {
  if (settings.adminPort === undefined) return undefined;
  const app = createHttpServer(log);
  addProbeRoutes(app, { ready, metricsText: () => metrics.metrics() });
  const port = await listen(app, settings.host, settings.adminPort, '--admin-port');
  return { port, stop: () => app.close() };
}
