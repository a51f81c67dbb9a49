import { once } from 'node:events';
import { connect as connectHttp2, createServer } from 'node:http2';
import { connect } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { keepReading } from './read-ahead.ts';

const HANG_UPS = {
  'the client ends': ({ dialed }) => dialed.end(),
  'the client resets': ({ dialed }) => dialed.resetAndDestroy(),
  'it destroys': ({ accepted }) => accepted.destroy(),
};

// The fault is an uncaught assertion of Node's, which fails the run.
test.each(Object.keys(HANG_UPS))('a server survives writing while %s the connection', async (how) => {
  const server = createServer();
  keepReading(server, 1024);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());

  for (let turns = 0; turns < 5; turns++) {
    const dialed = connect(server.address().port, '127.0.0.1');
    const client = connectHttp2('http://localhost', { createConnection: () => dialed }).on('error', () => {});
    client
      .request({ ':method': 'POST' })
      .on('error', () => {})
      .resume();
    const [[accepted], [stream]] = await Promise.all([once(server, 'connection'), once(server, 'stream')]);
    const closed = new Promise((resolve) => stream.session.once('close', resolve));
    stream.on('error', () => {}).respond();
    await new Promise((resolve) => stream.session.ping(resolve));
    HANG_UPS[how]({ dialed, accepted });
    for (let turn = 0; turn < turns; turn++) await nextTurn();
    stream.write('news');
    await closed;
    client.destroy();
  }
  await expect.poll(() => new Promise((resolve) => server.getConnections((_, count) => resolve(count)))).toBe(0);
});
