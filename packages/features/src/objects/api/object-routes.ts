import { type Allocator, API_ERRORS, ERROR, pendingLimit } from '@kiwano/allocator-core';
import { LIMITS } from '@kiwano/protocol';
import type { FastifyInstance } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import * as schemas from './object-schemas.ts';
import { MAX_LISTED, type ObjectApi } from './objects.ts';

export function addObjectRoutes(scope: FastifyInstance, allocator: Allocator, objects: ObjectApi): void {
  const app = scope.withTypeProvider<ZodTypeProvider>();
  const limited = pendingLimit();
  const written = { 200: schemas.WRITE_REPLY, ...API_ERRORS, 409: schemas.WRITE_REFUSAL };

  app.get('/v1/object', {
    schema: {
      operationId: 'getObject',
      summary: 'Read an object',
      querystring: schemas.OBJECT_QUERY,
      response: { 200: schemas.OBJECT, ...API_ERRORS, 404: ERROR.describe('not_found: there is no such object') },
    },
    handler: ({ query }) => limited(() => objects.get(query)),
  });

  app.get('/v1/objects', {
    schema: {
      operationId: 'listObjects',
      summary: `List up to ${MAX_LISTED} objects around a point`,
      querystring: schemas.OBJECTS_QUERY,
      response: { 200: schemas.OBJECTS_REPLY, ...API_ERRORS },
    },
    handler: ({ query }) => limited(() => objects.list(query)),
  });

  app.put('/v1/object', {
    // The largest state is as large as other routes' whole body.
    bodyLimit: LIMITS.frameBytes + allocator.limits.stateBytes,
    schema: {
      operationId: 'putObject',
      summary: 'Create or replace an object',
      body: schemas.objectPut(allocator.limits),
      response: written,
    },
    handler: ({ body }) => limited(() => objects.put(body)),
  });

  app.delete('/v1/object', {
    schema: {
      operationId: 'deleteObject',
      summary: 'Delete an object',
      querystring: schemas.OBJECT_DELETE,
      response: written,
    },
    handler: ({ query }) => limited(() => objects.delete(query)),
  });
}
