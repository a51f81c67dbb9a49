import type { IncomingHttpHeaders } from 'node:http';
import swagger from '@fastify/swagger';
import { placeKey } from '@kiwano/geometry';
import { DEFAULT_SPACE, internalPoint, toSteps } from '@kiwano/protocol';
import type { FastifyInstance } from 'fastify';
import { jsonSchemaTransform, serializerCompiler, validatorCompiler } from 'fastify-type-provider-zod';
import type { z } from 'zod';
import type { Allocator } from './allocator.ts';
import { refuse } from './http-error.ts';
import { refuseRoundedIntegers } from './json-body.ts';
import { behindKey } from './key.ts';
import { API_REFUSALS, CONNECT_QUERY, CONNECT_REPLY, ERROR, FLEET_REPLY } from './schemas.ts';

const OPEN_TO_ANY_ORIGIN = { 'access-control-allow-origin': '*', 'access-control-expose-headers': 'retry-after' };

/** A client asks once. By default, a crowd would hold a socket each for over a minute. */
const KEEP_ALIVE = 'timeout=3';

const sameUrl = (a: string, b: string): boolean =>
  URL.canParse(a) && URL.canParse(b) && new URL(a).href === new URL(b).href;

export interface RouteOptions {
  apiKey: string | undefined;
  /** Turns a proxy's URL into one for a client whose request has these headers. */
  urlForClient?(url: string, headers: IncomingHttpHeaders): string;
  /** Adds the routes of the map's buttons, behind the key. */
  addControls?(scope: FastifyInstance): void;
}

type UrlForClient = NonNullable<RouteOptions['urlForClient']>;

type ConnectQuery = z.infer<typeof CONNECT_QUERY>;

function placeOf({ space, x, y, lat, lng }: ConnectQuery): string | undefined {
  const onSphere = lat !== undefined && lng !== undefined ? internalPoint({ lat, lng }, 'sphere') : undefined;
  const point = x !== undefined && y !== undefined ? { x, y } : onSphere;
  if (!point) return space === undefined ? undefined : placeKey(space);
  return placeKey(space ?? DEFAULT_SPACE, { x: toSteps(point.x), y: toSteps(point.y) });
}

function addConnectRoutes(app: FastifyInstance, allocator: Allocator, urlForClient: UrlForClient): void {
  const schema = {
    operationId: 'connect',
    summary: 'Name the proxy that a client should use',
    security: [],
    querystring: CONNECT_QUERY,
    response: { 200: CONNECT_REPLY, 503: ERROR.describe('unavailable: no proxy has room') },
  };
  // No HEAD route: a load balancer's check would count as a client.
  app.get<{ Querystring: ConnectQuery }>('/v1/connect', { schema, exposeHeadRoute: false }, async (request, reply) => {
    reply.headers(OPEN_TO_ANY_ORIGIN).header('cache-control', 'no-store').header('keep-alive', KEEP_ALIVE);
    const { avoid } = request.query;
    const url = allocator.allocate(
      (proxy) => avoid !== undefined && sameUrl(urlForClient(proxy, request.headers), avoid),
      placeOf(request.query),
    );
    return url ? { url: urlForClient(url, request.headers) } : refuse(reply, 'unavailable', 'no proxy has room');
  });

  app.options('/v1/connect', { schema: { hide: true } }, async (_request, reply) =>
    reply
      .code(204)
      .headers({ ...OPEN_TO_ANY_ORIGIN, 'access-control-allow-methods': 'GET', 'access-control-allow-headers': '*' })
      .send(),
  );
}

function addFleetRoute(app: FastifyInstance, allocator: Allocator, urlForClient: UrlForClient): void {
  const schema = {
    operationId: 'listFleet',
    summary: 'List the shards and the proxies',
    response: { 200: FLEET_REPLY, ...API_REFUSALS },
  };
  app.get('/v1/fleet', { schema }, async (request, reply) => {
    await allocator.readLoads();
    const fleet = allocator.fleet();
    if (!fleet) return refuse(reply, 'unavailable', 'the registry does not answer');
    return {
      ...fleet,
      proxies: fleet.proxies.map((proxy) => ({ ...proxy, url: urlForClient(proxy.url, request.headers) })),
    };
  });
}

export function addAllocatorRoutes(server: FastifyInstance, allocator: Allocator, options: RouteOptions): void {
  const { apiKey, urlForClient = (url) => url, addControls } = options;
  server.setNotFoundHandler((_request, reply) => refuse(reply, 'not_found', 'no such route: see /v1/openapi.json'));
  server.register(async (app) => {
    app.setValidatorCompiler(validatorCompiler).setSerializerCompiler(serializerCompiler);
    await app.register(swagger, {
      openapi: {
        openapi: '3.1.0',
        info: { title: 'Kiwano server API', version: '1' },
        components: { securitySchemes: { apiKey: { type: 'http', scheme: 'bearer' } } },
        security: [{ apiKey: [] }],
      },
      transform: jsonSchemaTransform,
    });
    // A relative server holds behind any ingress. It is valid OpenAPI, but the plugin's options refuse it.
    app.get('/v1/openapi.json', { schema: { hide: true } }, async () => ({
      ...app.swagger(),
      servers: [{ url: '..' }],
    }));
    addConnectRoutes(app, allocator, urlForClient);
    for (const feature of allocator.features) feature.addOpenRoutes?.(app);
    behindKey(app, apiKey, (scope) => {
      refuseRoundedIntegers(scope);
      addFleetRoute(scope, allocator, urlForClient);
      for (const feature of allocator.features) feature.addRoutes?.(scope, { controls: addControls !== undefined });
      addControls?.(scope);
    });
  });
}
