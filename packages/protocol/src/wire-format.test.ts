// Clients in other languages are built on these bytes. Changing one means a new subprotocol.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  CloseCode,
  ERROR_CODES,
  encodeClientMessage,
  LIMITS,
  parseClientMessage,
  replyRecord,
  ServerDecoder,
  ServerRecord,
} from './index.ts';
import { ReferenceEncoder } from './testing/reference-encoder.ts';

const FROM_CLIENT = [
  ['{"type":"move","x":1.5,"y":-2}', '01 00 ac 02 8f 03'],
  ['{"type":"move","x":0,"y":0.01,"z":2,"heading":-0.5}', '01 03 00 02 c0 3e ce 0f'],
  ['{"type":"move","x":100000000,"y":-100000000}', '01 00 80 90 df c0 4a ff 8f df c0 4a'],
  ['{"type":"move","x":0,"y":0,"heading":3.141592653589793}', '01 02 00 00 01 18 2d 44 54 fb 21 09 40'],
  ['{"type":"leave"}', '00 7b 22 74 79 70 65 22 3a 22 6c 65 61 76 65 22 7d'],
];

const FROM_SERVER = [
  [
    '{"type":"update","time":1800000000000,"reset":true,"enter":[{"id":"a","x":1,"y":2,"state":null},{"id":"b","x":-3,"y":0,"z":1.5,"state":7}]}',
    '02 19 80 a0 f1 c2 b1 34 12 02 00 01 61 c8 01 90 03 05 01 62 d7 04 00 f0 2e 01 37',
  ],
  ['{"type":"update","time":1800000000100,"move":[{"id":"b","x":-2.9,"y":-0.05}]}', '02 06 64 04 01 04 14 09'],
  [
    '{"type":"update","time":1800000000200,"leave":["a"],"enter":[{"id":"c","x":0,"y":0,"state":null}],"move":[{"id":"b","x":-2.9,"y":-0.05,"heading":1}],"state":[{"id":"c","state":"x"}]}',
    '02 16 64 0f 01 00 01 00 01 63 00 00 01 02 00 00 a0 1f 01 01 03 22 78 22',
  ],
  ['{"type":"message","from":"b","data":[1]}', '04 06 01 62 03 5b 31 5d'],
  [
    '{"type":"neighbors","ref":4,"neighbors":[{"id":"c","x":0,"y":0,"state":"x"}]}',
    '03 0c 01 34 01 04 01 63 00 00 03 22 78 22',
  ],
  ['{"type":"ack","ref":5}', '05 09 7b 22 72 65 66 22 3a 35 7d'],
  [
    '{"type":"error","code":"not_joined","message":""}',
    '06 22 7b 22 63 6f 64 65 22 3a 22 6e 6f 74 5f 6a 6f 69 6e 65 64 22 2c 22 6d 65 73 73 61 67 65 22 3a 22 22 7d',
  ],
  ['{"type":"message","from":"b","data":[1],"group":"g"}', '0e 08 01 67 01 62 03 5b 31 5d'],
  [
    '{"type":"presence","group":"g","online":["b"]}',
    '10 1c 7b 22 67 72 6f 75 70 22 3a 22 67 22 2c 22 6f 6e 6c 69 6e 65 22 3a 5b 22 62 22 5d 7d',
  ],
  [
    '{"type":"sample","share":0.5,"total":9}',
    '11 17 7b 22 73 68 61 72 65 22 3a 30 2e 35 2c 22 74 6f 74 61 6c 22 3a 39 7d',
  ],
];

const SPHERE_FROM_CLIENT = [
  ['{"type":"move","lat":0.0000002,"lng":-0.0000001}', '01 00 01 04'],
  ['{"type":"move","lat":-90,"lng":180}', '01 00 80 c8 ce b4 0d ff a3 a7 da 06'],
];

const SPHERE_FROM_SERVER = [
  [
    '{"type":"update","time":1,"reset":true,"enter":[{"id":"a","lat":48.8584,"lng":179.9999999,"state":null}]}',
    '02 10 01 12 01 00 01 61 fe c7 ce b4 0d 80 cd f9 d1 03',
  ],
  [
    '{"type":"update","time":2,"move":[{"id":"a","lat":48.8584001,"lng":-179.9999999}]}',
    '02 0a 01 04 01 00 fb 8f 9d e9 1a 02',
  ],
];

const bytes = (hex) => Uint8Array.from(hex.split(' '), (pair) => Number.parseInt(pair, 16));

/** The cells of the table rows that start with code, under one heading of a page. */
function rows(page, heading) {
  const text = readFileSync(new URL(`../../../docs/reference/${page}`, import.meta.url), 'utf8');
  const section = text.split(/^#+ /m).find((part) => part.startsWith(`${heading}\n`));
  return [...section.matchAll(/^\| (`.*) \|$/gm)].map(([, row]) => row.replaceAll('`', '').split(' | '));
}

test.each(FROM_CLIENT)('a client sends %s', (text, hex) => {
  expect(encodeClientMessage(JSON.parse(text))).toEqual(bytes(hex));
  expect(parseClientMessage(bytes(hex), true)).toEqual({ message: JSON.parse(text) });
});

test('a server sends its vectors, in order', () => {
  const encoder = new ReferenceEncoder();
  const decoder = new ServerDecoder();
  for (const [text, hex] of FROM_SERVER) {
    expect(encoder.encode(JSON.parse(text))).toEqual(bytes(hex));
    expect(decoder.decode(bytes(hex))).toStrictEqual([JSON.parse(text)]);
  }
});

test('on the sphere steps are 1e-7 degrees, the longitude first', () => {
  const sphere = { ...LIMITS, geometry: 'sphere' };
  for (const [text, hex] of SPHERE_FROM_CLIENT) expect(encodeClientMessage(JSON.parse(text))).toEqual(bytes(hex));
  expect(SPHERE_FROM_CLIENT.map(([, hex]) => parseClientMessage(bytes(hex), true, sphere).message)).toEqual([
    { type: 'move', x: -0.01, y: 0.02 },
    { type: 'move', x: 18_000_000, y: -9_000_000 },
  ]);
  const decoder = new ServerDecoder();
  decoder.decode(replyRecord({ type: 'welcome', world: { geometry: 'sphere' } }));
  for (const [text, hex] of SPHERE_FROM_SERVER) expect(decoder.decode(bytes(hex))).toStrictEqual([JSON.parse(text)]);
});

test("a group's message to a gateway has the group first, and the receivers last", () => {
  expect(new ServerDecoder().decode(bytes('0f 0b 01 67 01 62 03 5b 31 5d 02 07 09'))).toStrictEqual([
    { type: 'message', from: 'b', data: [1], group: 'g', to: [7, 9] },
  ]);
});

test('each record keeps its number', () => {
  const names = `welcome update neighbors message ack error teleport announcement joined removed view viewers
    messageToMany groupMessage groupMessageToMany presence sample density objects
    arbiter.duty arbiter.duties arbiter.end arbiter.message arbiter.roam actors self spaceObjects`.split(/\s+/);
  expect(Object.entries(ServerRecord)).toEqual(names.map((name, index) => [name, index + 1]));
});

test('the docs give the same vectors', () => {
  expect(rows('protocol.md', 'Vectors on the sphere')).toEqual([...SPHERE_FROM_CLIENT, ...SPHERE_FROM_SERVER]);
  expect(rows('protocol.md', 'Vectors from the client')).toEqual(FROM_CLIENT);
  expect(rows('protocol.md', 'Vectors from the server')).toEqual(FROM_SERVER);
});

test('the docs give the same limits', () => {
  const documented = rows('protocol.md', 'Limits').map(([name, value]) => [name, Number(value.replaceAll(',', ''))]);
  expect({ geometry: 'plane', ...Object.fromEntries(documented) }).toEqual(LIMITS);
});

test('the docs list every code, and no other', () => {
  expect(rows('codes.md', 'Error codes').map(([code]) => code)).toEqual(ERROR_CODES);
  const closes = rows('codes.md', 'Close codes').map(([code, name]) => [name, Number(code)]);
  expect(Object.fromEntries(closes)).toEqual(CloseCode);
});
