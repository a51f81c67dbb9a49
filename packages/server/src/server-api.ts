import { ApiError } from './api-error.ts';
import type { ServerApi } from './api-types.ts';
import type { GameTypes } from './game.ts';

export type ApiMethod = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** Both bodies are JSON values, not text. */
export type SendRequest = (
  method: ApiMethod,
  pathWithQuery: string,
  body?: unknown,
) => Promise<{ status: number; body: unknown }>;

export const API_ROUTES: Record<keyof ServerApi, [method: ApiMethod, path: string]> = {
  findAvatar: ['GET', '/v1/avatar'],
  patchAvatar: ['PATCH', '/v1/avatar'],
  explain: ['GET', '/v1/explain'],
  teleport: ['POST', '/v1/teleport'],
  kick: ['POST', '/v1/kick'],
  ban: ['POST', '/v1/ban'],
  unban: ['DELETE', '/v1/ban'],
  announce: ['POST', '/v1/announce'],
  findSpace: ['GET', '/v1/space'],
  listSpaces: ['GET', '/v1/spaces'],
  putSpace: ['PUT', '/v1/space'],
  deleteSpace: ['DELETE', '/v1/space'],
  getObject: ['GET', '/v1/object'],
  listObjects: ['GET', '/v1/objects'],
  putObject: ['PUT', '/v1/object'],
  deleteObject: ['DELETE', '/v1/object'],
  readEvents: ['GET', '/v1/events'],
  listFleet: ['GET', '/v1/fleet'],
};

function withQuery(path: string, fields: object): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** A plain object whose methods need no `this`, so it can be spread. */
export function serverApi<Game = GameTypes>(send: SendRequest): ServerApi<Game> {
  const methods = Object.entries(API_ROUTES).map(([name, [method, path]]) => {
    const request = async (fields: object = {}): Promise<unknown> => {
      if (typeof fields !== 'object' || fields === null)
        throw new TypeError(`${name} takes one object, with the fields of ${method} ${path}`);
      const inQuery = method === 'GET' || method === 'DELETE';
      const { status, body } = await (inQuery ? send(method, withQuery(path, fields)) : send(method, path, fields));
      if (status !== 200) throw new ApiError(status, body);
      return body;
    };
    return [name, request];
  });
  return Object.fromEntries(methods);
}
