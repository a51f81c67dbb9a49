import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Metadata } from '@grpc/grpc-js';
import { CORE_SETTINGS } from '@kiwano/runtime/pure';
import { expect, onTestFinished, test } from 'vitest';
import { openChannel } from './channel.ts';
import { carryChunks, messageReader } from './chunk-stream.ts';
import { FleetSecurity } from './fleet-security.ts';
import { linkMethod } from './grpc-methods.ts';
import { serve } from './server.ts';

const METHOD = linkMethod({ name: 'TestLink' });
const CHUNKS = [0, 1, 127, 128, 2048, 2049, 100_000].map((size) => ({ data: randomBytes(size), more: size % 2 === 1 }));

const asText = ({ data, more }) => `${more} ${Buffer.from(data).toString('hex')}`;

/** Unless it is `direct`, the call is hidden, as by a version of grpc-js with other private fields. */
function endOn(call, direct) {
  const end = { chunks: [], throughGrpc: 0 };
  call.on('error', () => {});
  const hidden = { on: call.on.bind(call), write: call.write.bind(call) };
  const write = carryChunks(direct ? call : hidden, { chunk: (chunk) => end.chunks.push(asText(chunk)) });
  call.on('data', () => end.throughGrpc++);
  return Object.assign(end, {
    send: () => Promise.all(CHUNKS.map((chunk) => new Promise((done) => write(chunk, done)))),
  });
}

test.each([
  [true, true],
  [true, false],
  [false, true],
])('chunks that go past grpc-js are its own messages: dialer %s, listener %s', async (...direct) => {
  let listener;
  const accept = (call) => {
    call.sendMetadata(new Metadata());
    listener = endOn(call, direct[1]);
  };
  const server = await serve('127.0.0.1:0', { links: [{ name: 'TestLink', accept }] });
  const security = new FleetSecurity({ settings: CORE_SETTINGS.defaults('shard'), log: console });
  const channel = openChannel(`127.0.0.1:${server.port}`, security);
  onTestFinished(() => {
    channel.close();
    server.close();
  });
  const call = channel.makeBidiStreamRequest(METHOD.path, METHOD.requestSerialize, METHOD.responseDeserialize);
  await once(call, 'metadata');
  const ends = [endOn(call, direct[0]), listener];
  await Promise.all(ends.map((end) => end.send()));
  for (const [index, end] of ends.entries()) {
    await expect.poll(() => end.chunks).toEqual(CHUNKS.map(asText));
    expect(end.throughGrpc).toBe(direct[index] ? 0 : CHUNKS.length);
  }
});

function read(pieces) {
  const events = [];
  const reader = messageReader({ chunk: (chunk) => events.push(asText(chunk)), broken: (why) => events.push(why) });
  for (const piece of pieces) reader(Buffer.from(piece));
  return events;
}

const GOOD = [0, 0, 0, 0, 3, 0x0a, 1, 7];

test('messages are read wherever the stream is cut', () => {
  const bytes = [...GOOD, 0, 0, 0, 0, 0, ...GOOD];
  for (let first = 0; first <= bytes.length; first++)
    for (let second = first; second <= bytes.length; second++)
      expect(read([bytes.slice(0, first), bytes.slice(first, second), bytes.slice(second)])).toEqual([
        'false 07',
        'false ',
        'false 07',
      ]);
});

test.each([
  [[1, 0, 0, 0, 0], 'a message is compressed or too large'],
  [[0, 0, 0x40, 0, 1], 'a message is compressed or too large'],
  [[0, 0, 0, 0, 2, 0x0a, 9], 'a message cannot be read'],
])('nothing is read behind the bad message %j', (bad, reason) => {
  expect(read([[...GOOD, ...bad, ...GOOD], GOOD])).toEqual(['false 07', reason]);
});
