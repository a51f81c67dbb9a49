import { freePort } from '@kiwano/runtime/testing';
import { expect, onTestFinished, test } from 'vitest';
import { kiwano } from '../e2e/replay/run-kiwano.ts';
import { PATIENTLY } from '../support/processes.ts';
import { ANONYMOUS, ROLES, render } from './chart.ts';
import { Edge } from './edge.ts';
import { LocalFleet, lacksLocalFleet } from './local-fleet.ts';

const AVATARS = 60;

const sum = (numbers) => numbers.reduce((total, one) => total + one, 0);

test.skipIf(lacksLocalFleet('haproxy'))(
  'a verified swarm plays through a rolling restart of every role, behind the rendered routes',
  { timeout: 240_000 },
  async () => {
    const port = await freePort();
    const publicUrl = `http://localhost:${port}`;
    const values = { ...ANONYMOUS, publicUrl, ingress: { enabled: true }, settings: { splitAt: 40 } };
    const fleet = new LocalFleet(await render(values));
    const edge = new Edge(fleet);
    onTestFinished(() => edge.stop().finally(() => fleet.workshop.close()));
    await fleet.start();
    await edge.start(port);
    const total = async (role, series) => sum(await Promise.all(fleet.pods(role).map((pod) => pod.metric(series))));

    // It checks every view after each 3 s of play, and exits at the first wrong view or lost avatar.
    const args = ['--url', publicUrl, '--avatars', `${AVATARS}`, '--seconds', '3000', '--checkpoints', '1000'];
    const swarm = kiwano(['swarm', '--verify', ...args]);
    let progress = '';
    swarm.child.stderr.on('data', (text) => (progress += text));
    const exactCheckpoints = () => progress.split(`${AVATARS} of ${AVATARS} views exact`).length - 1;
    const whilePlaying = (work) =>
      Promise.race([work, swarm.then(({ stdout, stderr }) => expect.fail(stdout + stderr))]);
    await whilePlaying(expect.poll(() => total('shard', 'kiwano_shard_hosted{'), PATIENTLY).toBe(AVATARS));
    await expect.poll(() => total('shard', 'kiwano_shard_out_border{'), PATIENTLY).toBeGreaterThan(0);

    const before = ROLES.flatMap((role) => fleet.pods(role));
    await whilePlaying(Promise.all(ROLES.map((role) => fleet.roll(role))));
    expect(before.filter(({ gone }) => !gone)).toEqual([]);
    const checked = exactCheckpoints();
    await whilePlaying(expect.poll(exactCheckpoints, PATIENTLY).toBeGreaterThan(checked));

    // Every proxy is new, so each client came back, and none of them had to start afresh.
    const resumes = () => total('proxy', 'kiwano_proxy_joins_total{resumed="true"');
    await expect.poll(resumes, PATIENTLY).toBeGreaterThanOrEqual(AVATARS);
    expect(await total('proxy', 'kiwano_proxy_joins_total{resumed="false"')).toBe(0);
    await expect.poll(() => total('shard', 'kiwano_shard_hosted{')).toBe(AVATARS);
    expect(Object.entries(edge.cut).filter(([name, count]) => name.includes('proxy') && count > 0)).toEqual([]);
    expect(await edge.statistic('kiwano-allocator', 'BACKEND', 'econ')).toBe(0);
  },
);
