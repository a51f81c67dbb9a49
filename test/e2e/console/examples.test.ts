import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { startWorld } from '../../support/server-api.ts';
import { scriptOf } from './example.ts';

test('a taken port ends each example with one line', async () => {
  const taken = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void taken.close());
  await once(taken, 'listening');
  const { port } = taken.address();
  const { url, apiKey } = await startWorld({ shards: 1 });
  const env = { ...process.env, PORT: port, KIWANO_URL: url, KIWANO_API_KEY: apiKey };
  for (const script of ['arena/server.js', 'bridge/tavern.js'])
    await expect(promisify(execFile)(process.execPath, [scriptOf(script)], { env })).rejects.toMatchObject({
      code: 1,
      stderr: `Port ${port} is in use. Set PORT to another port.\n`,
    });
});
