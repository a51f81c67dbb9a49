// Clients in other languages are built on these bytes. Changing one means a new subprotocol.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  ClientFrame,
  CloseCode,
  ERROR_CODES,
  encodeClientMessage,
  LIMITS,
  parseClientMessage,
  parseGatewayMessage,
  Section,
  ServerDecoder,
  ServerRecord,
} from './index.ts';
import { ReferenceEncoder } from './testing/reference-encoder.ts';

const reference = (name) => readFileSync(new URL(`../../../docs/reference/${name}`, import.meta.url), 'utf8');

const { connections } = JSON.parse(reference('protocol-vectors.json'));
const from = (...senders) => connections.filter(({ from }) => senders.includes(from));
const vectorsFrom = (...senders) => from(...senders).flatMap(({ vectors }) => vectors);

const bytes = (hex) => Uint8Array.from(hex.split(' '), (pair) => Number.parseInt(pair, 16));

/** The cells of the table rows that start with code, under one heading of a page. */
function rows(page, heading) {
  const section = reference(page)
    .split(/^#+ /m)
    .find((part) => part.startsWith(`${heading}\n`));
  return [...section.matchAll(/^\| (`.*) \|$/gm)].map(([, row]) => row.replaceAll('`', '').split(' | '));
}

test.each(from('client', 'gateway'))('$name', ({ from, geometry, vectors }) => {
  const parse = from === 'gateway' ? parseGatewayMessage : parseClientMessage;
  const limits = { ...LIMITS, geometry };
  for (const { message, frame, readAs = message } of vectors) {
    expect(encodeClientMessage(message)).toEqual(bytes(frame));
    // On the sphere the result has the internal form, as that of the same message in JSON has.
    const read = geometry === 'plane' ? readAs : parse(Buffer.from(JSON.stringify(readAs)), false, limits).message;
    expect(parse(bytes(frame), true, limits)).toEqual({ message: read });
  }
});

test.each(from('server'))('$name', ({ vectors }) => {
  const encoder = new ReferenceEncoder();
  const decoder = new ServerDecoder();
  for (const { message, frame } of vectors) {
    expect(encoder.encode(message)).toEqual(bytes(frame));
    expect(decoder.decode(bytes(frame))).toStrictEqual([message]);
  }
  const joined = bytes(vectors.map(({ frame }) => frame).join(' '));
  expect(new ServerDecoder().decode(joined)).toStrictEqual(vectors.map(({ message }) => message));
});

test('on the sphere steps are 1e-7 degrees, the longitude first', () => {
  const { vectors } = from('client').find(({ geometry }) => geometry === 'sphere');
  const sphere = { ...LIMITS, geometry: 'sphere' };
  expect(vectors.map(({ frame }) => parseClientMessage(bytes(frame), true, sphere).message)).toEqual([
    { type: 'move', x: -0.01, y: 0.02 },
    { type: 'move', x: 18_000_000, y: -9_000_000 },
  ]);
});

test('every record, every section of an update and every form of a client frame has a vector', () => {
  const lacking = (types, vectors) =>
    Object.keys(types).filter((name) => !vectors.some(({ frame }) => bytes(frame)[0] === types[name]));
  expect(lacking(ServerRecord, vectorsFrom('server'))).toEqual([]);
  expect(lacking(ClientFrame, vectorsFrom('client', 'gateway'))).toEqual([]);
  const updates = vectorsFrom('server').filter(({ message }) => message.type === 'update');
  expect(Object.keys(Section).filter((name) => !updates.some(({ message }) => name in message))).toEqual([]);
});

test('each record keeps its number', () => {
  const names = `welcome update neighbors message ack error teleport announcement joined removed view viewers
    messageToMany groupMessage groupMessageToMany presence sample density objects
    arbiter.duty arbiter.duties arbiter.end arbiter.message arbiter.roam actors self spaceObjects relocate`.split(
    /\s+/,
  );
  expect(Object.entries(ServerRecord)).toEqual(names.map((name, index) => [name, index + 1]));
});

test("the page's worked examples are vectors", () => {
  const frames = vectorsFrom('client', 'server').map(({ frame }) => frame);
  for (const heading of ["A client's move", "A server's update"])
    expect(frames).toContain(
      rows('protocol.md', heading)
        .map(([part]) => part)
        .join(' '),
    );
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
