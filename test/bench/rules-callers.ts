import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { seededRandom } from '@kiwano/loadgen/models';
import { fromSteps } from '@kiwano/protocol';
import WebSocket from 'ws';

// The callers of `pnpm bench rules`, as a process. In the crowd's, an answer would wait behind a thousand other sockets.

const WARM_UP_MS = 2000;
const CALLS_EACH = 100;
/** Between one caller's calls, on average. */
const PAUSE_MS = 100;

/** A client that makes one call at a time. */
async function caller(address: string, { x, y }) {
  const socket = new WebSocket(`ws://${address}`);
  let settle = (_message) => {};
  socket.on('message', (data) => {
    const message = JSON.parse(String(data));
    if (message.type !== 'update' && message.type !== 'self') settle(message);
  });
  const request = (message: object) =>
    new Promise<{ result: number }>((resolve, reject) => {
      settle = (reply) => (reply.type === 'error' ? reject(new Error(reply.message)) : resolve(reply));
      socket.send(JSON.stringify(message));
    });
  await new Promise((resolve) => socket.once('open', resolve));
  await request({ type: 'join', x: fromSteps(x) + 0.5, y: fromSteps(y) });
  return { socket, call: (name: string, data: unknown) => request({ type: 'call', name, data, ref: 1 }) };
}

process.send('ready');
const [{ address, places, targets }] = await once(process, 'message');
const random = seededRandom(1);
const callers = await Promise.all(places.map((beside) => caller(address, beside)));
const [callMs, askMs] = [[], []];
await sleep(WARM_UP_MS);
await Promise.all(
  callers.map(async ({ call }) => {
    for (let count = 0; count < CALLS_EACH; count++) {
      await sleep(2 * PAUSE_MS * random());
      const startMs = performance.now();
      await call('reload', count);
      callMs.push(performance.now() - startMs);
      await sleep(2 * PAUSE_MS * random());
      askMs.push((await call('shoot', targets[Math.floor(random() * targets.length)])).result);
    }
  }),
);
process.send({ callMs, askMs }, () => process.exit());
