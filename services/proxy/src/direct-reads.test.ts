import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { readDirectly } from './direct-reads.ts';

const LIMIT = 70_000;
const UPGRADE = `GET / HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: ${'A'.repeat(22)}==\r\n\r\n`;

function frame(first, content) {
  const data = Buffer.from(content);
  const { length } = data;
  const size =
    length < 126
      ? [length]
      : length < 65_536
        ? [126, length >> 8, length]
        : [127, 0, 0, 0, 0, 0, length >> 16, length >> 8, length];
  const mask = [0x82, 0x81, 3, 200];
  return Buffer.concat([
    Buffer.from([first, 0x80 | size[0], ...size.slice(1), ...mask]),
    data.map((byte, at) => byte ^ mask[at & 3]),
  ]);
}

const binary = (content) => frame(0x82, content);

/** A server's end, with direct reads or with `ws` alone, and all that it has heard. */
async function open(direct, { maxPayload = LIMIT, early = Buffer.alloc(0) } = {}) {
  const http = createServer();
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const client = connect({ port: http.address().port, host: '127.0.0.1', noDelay: true }).on('error', () => {});
  client.resume().write(Buffer.concat([Buffer.from(UPGRADE), early]));
  onTestFinished(() => {
    client.destroy();
    http.close();
  });
  const end = { client, heard: [], readDirectly: 0 };
  await new Promise((resolve) =>
    http.on('upgrade', (request, socket, head) =>
      new WebSocketServer({ noServer: true, maxPayload }).handleUpgrade(request, socket, head, (webSocket) => {
        const hear = (data, isBinary) => end.heard.push([isBinary, Buffer.from(data).toString('latin1')]);
        if (direct) readDirectly(webSocket, socket, maxPayload, (...message) => hear(...message) && end.readDirectly++);
        webSocket.on('message', (...message) => webSocket.readyState === WebSocket.OPEN && hear(...message));
        webSocket.on('ping', (data) => end.heard.push(['ping', String(data)]));
        webSocket.on('error', ({ code }) => end.heard.push(['error', code]));
        const closed = new Promise((done) => webSocket.on('close', done));
        resolve(Object.assign(end, { socket, webSocket, closed }));
      }),
    ),
  );
  return end;
}

/** Each piece is a read of its own. */
async function play(direct, pieces, options) {
  const end = await open(direct, options);
  const { client, socket } = end;
  for (const piece of pieces) {
    const expected = socket.bytesRead + piece.length;
    client.write(piece);
    while (socket.bytesRead < expected && !socket.destroyed) await nextTurn();
  }
  client.end();
  end.heard.push(['close', await end.closed]);
  return end;
}

async function expectAsWs(pieces, options) {
  const [ours, theirs] = [await play(true, pieces, options), await play(false, pieces, options)];
  expect(ours.heard).toEqual(theirs.heard);
  return ours;
}

test('plain messages go past ws, also after one that did not', async () => {
  const plain = [binary(''), binary('a'), frame(0x81, '{}'), binary('b'.repeat(125)), binary('c'.repeat(126))];
  const { heard, readDirectly } = await expectAsWs([...plain, frame(0x81, 'é'), frame(0x89, ''), Buffer.concat(plain)]);
  expect(heard).toHaveLength(13);
  expect(readDirectly).toBe(10);
});

test('frames that are split anywhere, and fragments with a ping between them, arrive as they do with ws', async () => {
  // A payload that is itself a frame must not be taken for one.
  const frames = [binary(binary('in')), frame(0x02, 'fr'), frame(0x89, 'p'), frame(0x80, 'ag'), binary('end')];
  const bytes = Buffer.concat(frames);
  const cuts = Array.from({ length: bytes.length - 1 }, (_, at) => [bytes.subarray(0, at + 1), bytes.subarray(at + 1)]);
  const masked = Buffer.concat([Buffer.of(0x82, 0x87, 0, 0, 0, 0), binary('x')]);
  const { heard } = await expectAsWs([...cuts.flat(), masked.subarray(0, 6), masked.subarray(6)]);
  expect(heard).toHaveLength(4 * cuts.length + 2);
});

test('a frame that came with the upgrade is first, and one longer than a read is whole', async () => {
  const { heard } = await expectAsWs([binary('second'), binary('x'.repeat(LIMIT))], { early: binary('first') });
  expect(heard.slice(0, 3).map(([, text]) => text.length)).toEqual([5, 6, LIMIT]);
});

test.each([
  ['over the limit', [binary('x'.repeat(101))]],
  ['without a mask', [Buffer.of(0x82, 4, 1, 2, 3, 4)]],
  ['with a reserved bit', [frame(0xc2, 'x')]],
  ['with text that is not UTF-8', [frame(0x81, [0xff])]],
  ['inside a fragmented message', [frame(0x02, 'x'), binary('y')]],
  ['that closes', [frame(0x88, [3, 232])]],
])('nothing is heard after a frame %s', async (_, bad) => {
  const { heard } = await expectAsWs([binary('x'.repeat(100)), ...bad, binary('late')], { maxPayload: 100 });
  expect(heard.filter(([kind]) => kind === true)).toEqual([[true, 'x'.repeat(100)]]);
});

test('a paused socket leaves a flood with its sender, and loses none of it', async () => {
  const { client, webSocket, socket, heard } = await open(true);
  webSocket.pause();
  let sent = 0;
  while (client.writableLength < 1024 * 1024) {
    client.write(binary(String(sent++).padEnd(30_000)));
    await nextTurn();
  }
  expect(heard).toEqual([]);
  expect(socket.readableLength).toBeLessThan(256 * 1024);
  webSocket.resume();
  await expect.poll(() => heard.length).toBe(sent);
  expect(heard.every(([, text], index) => Number(text) === index)).toBe(true);
});
