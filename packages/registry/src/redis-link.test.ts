import { expect, onTestFinished, test } from 'vitest';
import { SILENT_LOG } from '../../../test/support/virtual-time.ts';
import { RedisLink } from './redis-link.ts';
import { lacksPrivateRedis, PrivateRedis } from './testing.ts';

test.skipIf(lacksPrivateRedis())(
  'a call made right after a store is opened waits for the connection, and fails if there is no Redis',
  async () => {
    const redis = await PrivateRedis.create();
    onTestFinished(() => redis.stop());
    const callAtOnce = () => {
      const link = new RedisLink({ url: redis.url }, SILENT_LOG, { echo: 'return ARGV[1]' });
      return link.run('echo', [], ['hello']).finally(() => link.close());
    };
    await redis.start();
    expect(await callAtOnce()).toBe('hello');
    await redis.stop();
    await expect(callAtOnce()).rejects.toThrow('is not connected');
  },
);
