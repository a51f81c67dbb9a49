import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { createApiClient } from './api-client.ts';

const page = (next, ...ids) => [200, { events: ids.map((id) => ({ id })), next }];
const GONE = [410, { code: 'gone', message: 'no longer kept' }];

/** Gives these answers in turn, and then none. `cut` breaks the connection. */
async function scripted(...answers) {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(new URL(request.url, 'http://world'));
    const answer = answers.shift();
    if (answer === 'cut') request.socket.destroy();
    else if (answer) {
      const [status, body, headers] = answer;
      response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const api = createApiClient(`http://127.0.0.1:${server.address().port}/game/`, { apiKey: 'key' });
  return { api, asked, cursors: () => asked.map(({ searchParams }) => searchParams.get('after')) };
}

test("a URL's path is kept, and an answer that is not the world's is an error", async () => {
  const { api, asked } = await scripted([502, '<p>Bad gateway'], [200, '<p>Welcome'], [301, '', { location: '/' }]);
  await expect(api.listFleet()).rejects.toMatchObject({ status: 502, code: 'unknown' });
  await expect(api.listFleet()).rejects.toThrow("is it a world's URL?");
  await expect(api.kick({ id: 'ada' })).rejects.toMatchObject({ status: 301 });
  await expect(api.kick('ada')).rejects.toThrow('kick takes one object');
  expect(asked.map(({ pathname }) => pathname)).toEqual(['/game/v1/fleet', '/game/v1/fleet', '/game/v1/kick']);
});

test('a bad URL or key is named, and not repeated', () => {
  expect(() => createApiClient('ws://127.0.0.1', { apiKey: 'key' })).toThrow('url must be');
  expect(() => createApiClient('http://127.0.0.1', { apiKey: 'secret\n' })).toThrow(/^apiKey must be [\w ]+spaces$/);
  expect(() => createApiClient('http://127.0.0.1', {})).toThrow('apiKey must be');
});

test('events go on through failures and a gap, and a cursor follows only what was handled', async () => {
  const answers = [page('1', 'a', 'b'), 'cut', [503, {}], page('1'), GONE, page('9', 'c')];
  const { api, asked, cursors } = await scripted(...answers);
  const [log, ending] = [[], new AbortController()];
  const options = { after: '0', onCursor: (at) => log.push(at), onGap: () => log.push('gap'), signal: ending.signal };
  const reading = (async () => {
    for await (const { id } of api.events(options)) log.push(id);
  })();
  await expect.poll(() => asked.length).toBe(7);
  ending.abort();
  await reading;
  expect(log).toEqual(['a', 'b', '1', 'gap', 'c', '9']);
  expect(cursors()).toEqual(['0', '1', '1', '1', '1', null, '9']);
});

test.for([
  ['a gap that nobody handles', [GONE], 410],
  ['a wrong key', [[401, {}]], 401],
  ['a long outage', Array(20).fill([503, {}]), 503],
])('%s ends the events with an error', async ([, answers, status]) => {
  const { api } = await scripted(...answers);
  await expect(api.events({ after: '0', retryForMs: 50 }).next()).rejects.toMatchObject({ status });
});
