import { connect } from 'node:http2';
import { expect, onTestFinished, test } from 'vitest';
import { WINDOW_BYTES } from './channel.ts';
import { serve } from './server.ts';

test('a server lets a client send a large window, on each stream and on the connection', async () => {
  const server = await serve('127.0.0.1:0', {});
  const session = connect(`http://127.0.0.1:${server.port}`);
  onTestFinished(() => {
    session.destroy();
    server.close();
  });
  await expect.poll(() => session.remoteSettings.initialWindowSize).toBe(WINDOW_BYTES);
  await expect.poll(() => session.state.remoteWindowSize).toBe(WINDOW_BYTES);
});
