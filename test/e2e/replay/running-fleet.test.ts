import { once } from 'node:events';
import { createServer } from 'node:http';
import { startDevFleet } from '@kiwano/cli';
import { connect } from '@kiwano/client';
import { startBots } from '@kiwano/loadgen';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import WebSocket, { WebSocketServer } from 'ws';
import { crossingTrace, kiwano, traceFile } from './run-kiwano.ts';

const SOON = { timeout: 20_000 };
const SMALL = ['--avatars', '6', '--seconds', '1', '--json'];

let fleet: Awaited<ReturnType<typeof startDevFleet>>;
beforeEach(async () => {
  fleet = await startDevFleet({
    shards: 2,
    splitAt: 8,
    k: 2,
    lingerMs: 100,
    resumeGraceMs: 600_000,
    logLevel: 'silent',
  });
});
afterEach(() => fleet.stop());

async function bystander(id = 'bystander') {
  const avatar = await connect(fleet.url, { id, x: 0, y: 0 });
  onTestFinished(() => avatar.leave());
  return avatar;
}

/** Stands in front of the fleet, and lets `spoil` change each JSON message on its way to a client. */
async function faultyFront(spoil) {
  const { url: proxy } = await (await fetch(`${fleet.url}/v1/connect`)).json();
  const server = createServer((_, response) => response.end(JSON.stringify({ url: `ws://${address()}` })));
  const address = () => `127.0.0.1:${server.address().port}`;
  new WebSocketServer({ server }).on('connection', (client) => {
    const upstream = new WebSocket(proxy);
    const opened = once(upstream, 'open');
    client.on('message', (text) => opened.then(() => upstream.send(String(text))));
    client.on('close', () => upstream.close());
    upstream.on('message', (text) => client.send(JSON.stringify(spoil(JSON.parse(text)))));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://${address()}`;
}

test('--verify exits 1 on a position that is one step off, and names it', async () => {
  const url = await faultyFront((message) => {
    for (const move of message.move ?? []) if (move.id === 'swarm-1-3') move.x += 0.01;
    return message;
  });
  const args = ['swarm', '--url', url, '--codec', 'json', '--verify', '--checkpoints', '1', '--settle-ms', '2000'];
  const { code, stdout, report } = await kiwano([...args, ...SMALL]);
  expect(code).toBe(1);
  expect(report.exact).toBe(false);
  expect(stdout).toMatch(/"swarm-1-\d" sees "swarm-1-3" at \(.+\) instead of \(.+\)/);
});

test('--verify names somebody who is not of the crowd', async () => {
  await bystander();
  const { code, stdout } = await kiwano(['swarm', '--url', fleet.url, '--verify', '--settle-ms', '1000', ...SMALL]);
  expect(code).toBe(1);
  expect(stdout).toContain('sees "bystander", who has left or is not of this crowd');
});

test("with the key it counts this run's transfers, and verifies by the fleet's own k", async () => {
  const total = async () => {
    const response = await fetch(`${fleet.url}/v1/fleet`, { headers: { authorization: `Bearer ${fleet.apiKey}` } });
    return (await response.json()).shards.reduce((sum, { transfers }) => sum + transfers, 0);
  };
  const args = ['replay', await traceFile(crossingTrace()), '--url', fleet.url, `--api-key=${fleet.apiKey}`, '--json'];
  const first = (await kiwano([...args, '--verify'])).report;
  const second = (await kiwano([...args, '--speed', '2'])).report;
  expect(first).toMatchObject({ exact: true, fleet: { shards: 2 } });
  expect(second).toMatchObject({ exact: null, seconds: 1.5 });
  expect(first.fleet.transfers).toBeGreaterThan(0);
  expect(first.fleet.transfers + second.fleet.transfers).toBe(await total());
});

test('without the key it says that transfers are unknown', async () => {
  const { code, stdout, report } = await kiwano(['swarm', ...SMALL], { KIWANO_URL: fleet.url, KIWANO_SHARDS: '9' });
  expect(code).toBe(0);
  expect(report.fleet).toBeNull();
  expect(stdout).toMatch(/^Transfers +unknown without --api-key$/m);
});

test('a wrong key, a taken id and a fleet that is gone each get one line', async () => {
  const lastLine = async (...more) => {
    const { code, stderr } = await kiwano(['swarm', '--url', fleet.url, ...SMALL, ...more]);
    expect(code).toBe(1);
    return stderr.trimEnd().split('\n').at(-1);
  };
  expect(await lastLine('--api-key', 'wrong')).toMatch(/^kiwano: .* refuses the key: check --api-key$/);
  await bystander('swarm-1-2');
  expect(await lastLine()).toMatch(/^kiwano: "swarm-1-2" could not join: somebody is online under this id/);
  await fleet.stop();
  expect(await lastLine()).toMatch(/^kiwano: "swarm-1-\d" could not join: cannot reach http/);
});

test('an interrupted swarm leaves the world before it exits', async () => {
  const { neighbors } = await bystander();
  const run = kiwano(['swarm', '--url', fleet.url, '--avatars', '2', '--seconds', '600']);
  await vi.waitFor(() => expect(neighbors.size).toBe(2), SOON);
  run.child.kill('SIGINT');
  expect((await run).code).toBe(130);
  // Well within the grace period, for which a broken connection's avatar would stay.
  await vi.waitFor(() => expect(neighbors.size).toBe(0), SOON);
});

test('bots walk until they are stopped', async () => {
  const avatar = await bystander();
  const moved = new Set();
  avatar.on('move', ({ id }) => moved.add(id));
  const bots = startBots({ url: fleet.url, count: 2, seed: 1 });
  await vi.waitFor(() => expect(moved).toEqual(new Set(['bot-1', 'bot-2'])), SOON);
  await bots.stop();
  await vi.waitFor(() => expect(avatar.neighbors.size).toBe(0), SOON);
});
