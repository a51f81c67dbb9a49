import { markRoundedIntegers } from '@kiwano/protocol';
import type { FastifyInstance } from 'fastify';

/** Parses JSON bodies so that a `state` or `data` with a rounded whole number fails its check. */
export function refuseRoundedIntegers(scope: FastifyInstance): void {
  const parse = scope.getDefaultJsonParser('error', 'error');
  scope.removeContentTypeParser('application/json');
  scope.addContentTypeParser<string>('application/json', { parseAs: 'string' }, (request, text, done) => {
    if (text === '') done(null, undefined);
    else parse(request, text, (error, body) => done(error, markRoundedIntegers(body, text)));
  });
}
