import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { connect, KiwanoError } from './index.ts';
import { retryDelayMs } from './retry.ts';
import { deadHost, FIRST_VIEW, serve, WELCOME } from './testing/scripted-server.ts';

const HERE = { x: 0, y: 0 };
const FULL = { type: 'error', code: 'overloaded', message: 'every shard is full', retryAfterMs: 20 };

async function failure(url, options?) {
  const error = await connect(url, { ...HERE, ...options }).catch((error) => error);
  expect(error).toBeInstanceOf(KiwanoError);
  return error;
}

test('a proxy can be dialled directly, and speaks binary by default', async () => {
  const { socketUrl, peers } = await serve();
  expect((await connect(new URL(socketUrl), HERE)).id).toBe('me');
  expect(peers.map(({ binary }) => binary)).toEqual([true]);
});

test('the allocator is asked under its prefix, again after a 503, and for another if its proxy is dead', async () => {
  const proxies = [undefined, `ws://${await deadHost()}`, (await serve()).socketUrl];
  const asked = [];
  const { url } = await serve({
    http(request, response) {
      const proxy = proxies[asked.length];
      asked.push({ path: request.url, at: performance.now() });
      if (proxy) response.end(JSON.stringify({ url: proxy }));
      else response.writeHead(503, { 'retry-after': '1' }).end();
    },
  });
  await connect(`${url}/world/`, HERE);
  const avoid = `&avoid=${encodeURIComponent(`${proxies[1]}/`)}`;
  expect(asked.map(({ path }) => path)).toEqual(['', '', avoid].map((query) => `/world/v1/connect?x=0&y=0${query}`));
  expect(asked[1].at - asked[0].at).toBeGreaterThan(990);
});

test('retries spread over a window that grows to a limit, after the wait that the server asked for', () => {
  expect([1, 2, 3, 2000].map((failures) => retryDelayMs(failures, 0, 1))).toEqual([200, 400, 800, 5000]);
  expect([0, 0.5, 1].map((random) => retryDelayMs(1, 1000, random))).toEqual([1000, 1500, 2000]);
});

describe('a join that is turned away in a rush', () => {
  const THROTTLED = { ...FULL, retryAfterMs: 60_000, throttled: true };

  test('returns to the same proxy at its time, long after the default timeout', async () => {
    const turns = [THROTTLED, WELCOME];
    const { socketUrl, peers } = await serve({ join: (peer) => peer.send(turns.shift()) });
    const http = vi.fn((_, response) => response.end(JSON.stringify({ url: socketUrl })));
    const { url } = await serve({ http });
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const joining = connect(url, HERE);
    while (peers.length === 0) await new Promise(setImmediate);
    await peers[0].closed;
    await vi.advanceTimersByTimeAsync(60_000);
    await joining;
    expect([peers.length, http.mock.calls.length]).toEqual([2, 1]);
  });

  test("still ends at a timeout of the caller's own", async () => {
    const { url } = await serve({ join: (peer) => peer.send(THROTTLED) });
    expect(await failure(url, { timeoutMs: 1000 })).toMatchObject({ code: 'overloaded', retryAfterMs: 60_000 });
  });
});

test('a join that an ingress closes with 1001 is tried again', async () => {
  const turns = [(peer) => peer.socket.close(1001), (peer) => peer.send(WELCOME)];
  const { url, peers } = await serve({ join: (peer) => turns.shift()(peer) });
  await connect(url, HERE);
  expect(peers).toHaveLength(2);
});

describe.each(['binary', 'json'])('in %s', (codec) => {
  test('a full or draining proxy is tried again, and each refused socket is closed', async () => {
    const turns = [(peer) => peer.send(FULL), (peer) => peer.socket.close(4001), (peer) => peer.send(WELCOME)];
    const { url, peers } = await serve({ join: (peer) => turns.shift()(peer) });
    await connect(url, { ...HERE, codec });
    expect(peers).toHaveLength(3);
    expect(await peers[0].closed).toBe(1000);
  });

  test('a join that is cut off is tried again, also while the cut attempt holds the id', async () => {
    const turns = [(peer) => peer.socket.terminate(), (peer) => peer.socket.close(4504), (peer) => peer.send(WELCOME)];
    const { url, peers } = await serve({ join: (peer) => turns.shift()(peer) });
    await connect(url, { ...HERE, codec });
    expect(peers).toHaveLength(3);
  });

  test('a fleet that stays full is named as the cause', async () => {
    const { socketUrl } = await serve({ join: (peer) => peer.send(FULL) });
    expect(await failure(socketUrl, { codec, timeoutMs: 1000 })).toMatchObject({
      code: 'overloaded',
      message: 'gave up after 1000 ms: every shard is full',
      retryAfterMs: 20,
    });
  });

  test.each([
    ['id_taken', (peer) => peer.socket.close(4504)],
    ['unauthorized', (peer) => peer.socket.close(4501)],
    ['closed', (peer) => peer.socket.close(4503)],
    ['bad_message', (peer) => peer.send({ type: 'error', code: 'bad_message', message: 'no' })],
    ['bad_reply', (peer) => peer.socket.send('hello')],
  ])('%s is final', async (code, join) => {
    const { url, peers } = await serve({ join });
    expect((await failure(url, { codec })).code).toBe(code);
    expect(peers).toHaveLength(1);
  });
});

test.each(['http', 'ws'])('a dead %s address fails at once, and is named', async (scheme) => {
  const url = `${scheme}://${await deadHost()}`;
  const { code, message } = await failure(url, { timeoutMs: Number.POSITIVE_INFINITY });
  expect(code).toBe('unreachable');
  expect(message).toContain(url);
});

test('a URL that the socket refuses gets a typed error too', async () => {
  expect((await failure(`${(await serve()).socketUrl}/#room`)).code).toBe('unreachable');
});

test.each([
  [404, 'not found'],
  [200, '<html>'],
  [200, '{"url":"ftp://localhost"}'],
])('an answer of %d %s is not an allocator', async (status, body) => {
  const { url } = await serve({ http: (_, response) => response.writeHead(status).end(body) });
  expect(await failure(url)).toMatchObject({ code: 'bad_reply', message: expect.stringContaining(`${status}`) });
});

test.each(['http', 'join'])('silence on %s times out', async (step) => {
  const { url } = await serve({ [step]: () => {} });
  expect((await failure(url, { timeoutMs: 200 })).code).toBe('timeout');
});

test('an abort takes back a join that is under way', async () => {
  const controller = new AbortController();
  const { url, peers } = await serve({ join: () => controller.abort('left the menu') });
  expect(await failure(url, { signal: controller.signal })).toMatchObject({ code: 'aborted', cause: 'left the menu' });
  expect(await peers[0].closed).toBe(1000);
  expect((await failure(url, { signal: controller.signal })).code).toBe('aborted');
  expect(peers).toHaveLength(1);
});

test('an abort after joining changes nothing', async () => {
  const controller = new AbortController();
  const { url, peers } = await serve({ send: (peer, { ref }) => peer.send({ type: 'ack', ref }) });
  const me = await connect(url, { ...HERE, signal: controller.signal });
  controller.abort();
  peers[0].send(FIRST_VIEW);
  await expect(me.send('still here')).resolves.toBeUndefined();
});

test.each([
  [{ y: undefined }, 'y is missing'],
  [{ id: '' }, 'id must have 1 to 64 characters'],
  [{ state: () => {} }, 'state holds a function, which JSON cannot carry'],
  [{ token: 7 }, 'token must be a string, or a function that gives one'],
  [{ reconnectTimeoutMs: -1 }, 'reconnectTimeoutMs must be a number, 0 or more'],
  [{ codec: 'xml' }, 'codec must be "binary" or "json"'],
  [{ timeoutMs: Number.NaN }, 'timeoutMs must be a number above 0'],
])('the option %o is refused before any connection', async (options, message) => {
  const { url, peers } = await serve();
  expect(await failure(url, options)).toMatchObject({ code: 'bad_argument', message });
  expect(peers).toEqual([]);
});

test.each(['localhost:7400', 'world', undefined])('the url %s is refused', async (url) => {
  expect((await failure(url)).message).toMatch('url must start with http://');
});
