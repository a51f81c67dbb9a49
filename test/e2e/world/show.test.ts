import { connect, connectGateway } from '@kiwano/client';
import { expect, onTestFinished, test } from 'vitest';
import { startWorld } from '../../../packages/cli/src/server-entry.ts';

test('a fan sees the singer, a few fans one by one, and the whole crowd of a gateway that signs in by a function', async () => {
  const { url, token, stop } = await startWorld({ densityCell: 4 });
  onTestFinished(stop);
  const gateway = await connectGateway(url, { token: () => token({ sub: 'fans', grants: ['gateway'] }) });
  onTestFinished(() => gateway.close());
  const seatOf = (index) => ({ x: 3 * (index % 20) + Math.sin(index), y: 5 + 3 * Math.floor(index / 20) });
  await Promise.all(Array.from({ length: 400 }, (_, index) => gateway.join({ id: `fan ${index}`, ...seatOf(index) })));
  const singer = await connect(url, {
    x: 30,
    y: 0,
    featured: true,
    token: () => token({ sub: 'singer', grants: ['featured'] }),
  });
  const me = await connect(url, { x: 30, y: 45.5, token: await token({ sub: 'me' }) });
  onTestFinished(() => Promise.all([me.leave(), singer.leave()]));

  let counted;
  me.on('density', ({ counts }) => {
    counted = counts.reduce((sum, count) => sum + count, 0);
  });
  me.watchDensity({ minX: -10, minY: -10, maxX: 70, maxY: 70 });
  await expect.poll(() => counted).toSatisfy((total) => total === 401 || total === 402);
  await expect.poll(() => me.neighbors.has('singer')).toBe(true);
  expect(me.neighbors.size).toSatisfy((seen) => seen > 5 && seen < 200);
});
