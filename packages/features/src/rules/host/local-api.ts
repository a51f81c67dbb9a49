import { randomUUID } from 'node:crypto';
import { Allocator, addAllocatorRoutes } from '@kiwano/allocator-core';
import { createHttpServer, createRoleContext } from '@kiwano/runtime';
import { delay } from '@kiwano/runtime/pure';
import type { FastifyInstance, InjectOptions } from 'fastify';
import type { ProxyHost } from '../../feature.ts';

/** After it, the API answers that the fleet is unavailable. */
const START_LIMIT_MS = 2000;
const START_POLL_MS = 5;

/**
 * The server API for `world`: an allocator inside the proxy that listens on no port. So rules need neither an address
 * nor the key, and get just what the routes do. It starts when rules first use it.
 */
export class LocalApi {
  readonly #host: ProxyHost;
  readonly #apiKey = randomUUID();
  #started: Promise<{ app: FastifyInstance; allocator: Allocator }> | undefined;
  #stopped = false;

  constructor(host: ProxyHost) {
    this.#host = host;
  }

  readonly send = async (method: string, url: string, body?: unknown): Promise<{ status: number; body: unknown }> => {
    if (this.#stopped) throw new Error('the proxy has stopped');
    this.#started ??= this.#start();
    const { app } = await this.#started;
    const headers = { authorization: `Bearer ${this.#apiKey}` };
    const reply = await app.inject({ method, url, headers, payload: body } as InjectOptions);
    return { status: reply.statusCode, body: reply.body === '' ? undefined : reply.json() };
  };

  async stop(): Promise<void> {
    this.#stopped = true;
    const started = await this.#started;
    await started?.allocator.stop();
    await started?.app.close();
  }

  async #start(): Promise<{ app: FastifyInstance; allocator: Allocator }> {
    const { settings, log, clock, apiFeatures } = this.#host;
    // Metrics of its own, which nobody reads: those of an allocator must not come from a proxy.
    const { metrics, meter } = createRoleContext(settings, { role: 'proxy' });
    const allocator = new Allocator({ ...this.#host, metrics, meter, inProxy: true }, apiFeatures);
    const app = createHttpServer(log);
    addAllocatorRoutes(app, allocator, { apiKey: this.#apiKey });
    const untilMs = clock.nowMs() + START_LIMIT_MS;
    while (!allocator.fleet() && clock.nowMs() < untilMs) await delay(clock, START_POLL_MS);
    return { app, allocator };
  }
}
