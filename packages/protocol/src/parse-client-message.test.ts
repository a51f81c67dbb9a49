import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { encodeClientMessage, encodeJson, LIMITS, parseClientMessage, parseGatewayMessage } from './index.ts';
import { id, json, pose, ref, SEEDED, timing } from './testing/arbitraries.ts';

const optional = (fields) => fc.record(fields, { requiredKeys: [] });
const message = (type, ...parts) =>
  fc.tuple(optional({ ref }), ...parts).map((fields) => Object.assign({ type }, ...fields));
const anyMessage = fc.oneof(
  message('join', pose, optional({ id, state: json })),
  message('move', pose),
  message('state', fc.record({ state: json })),
  message('send', fc.record({ data: json }), optional({ to: id })),
  message('neighbors'),
  message('leave'),
);
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const join = (fields) => JSON.stringify({ type: 'join', x: 0, y: 0, ...fields });

describe.each(['json', 'binary'])('in %s', (codec) => {
  const binary = codec === 'binary';
  const encode = binary ? encodeClientMessage : encodeJson;
  const parse = (text, limits?) => parseClientMessage(Buffer.from(binary ? `\0${text}` : text), binary, limits);

  test.each([
    '{"type":"state","state":9007199254740993}',
    '{"type":"join","x":0,"y":0,"st\\u0061te":{"a":[1, -90071992547409931]}}',
    '{"data":{"type":18446744073709551615},"type":"send"}',
  ])('a whole number that would be rounded is refused: %s', (text) => {
    expect(parse(text)).toMatchObject({ problem: expect.stringContaining('as a string') });
  });

  test.each(['9007199254740992', '1152921504606847000', '0.12345678901234568', '"a:90071992547409931"'])(
    'the long value %s passes unchanged',
    (value) => {
      expect(JSON.stringify(parse(`{"type":"state","state":${value}}`).message.state)).toBe(value);
    },
  );

  test('every valid message comes back as it was sent', () => {
    const property = fc.property(anyMessage, (sent) => {
      expect(parseClientMessage(encode(sent), binary)).toEqual({ message: sent });
    });
    fc.assert(property, SEEDED);
  });

  test("a move keeps its jump and its time, of which the compact form has the remainder, also in a gateway's", () => {
    const property = fc.property(pose, timing, (pose, timing) => {
      const sent = { ...pose, ...timing };
      const read = binary && 'time' in sent ? { ...sent, time: (sent.time % 1024) - (sent.time % 4) } : sent;
      expect(parseClientMessage(encode({ type: 'move', ...sent }), binary).message).toEqual({ type: 'move', ...read });
      const moves = (move) => ({ type: 'moves', moves: [0, 300].map((avatar) => ({ avatar, ...move })) });
      expect(parseGatewayMessage(encode(moves(sent)), binary).message).toEqual(moves(read));
    });
    fc.assert(property, SEEDED);
  });

  test.each([
    ['', 'a message must be a JSON object'],
    ['null', 'a message must be a JSON object'],
    ['[]', 'a message must be a JSON object'],
    ['{"type":', 'the frame cannot be read: text is not JSON'],
    ['{}', 'type must be that of a message, such as join, move or send'],
    ['{"type":"toString"}', 'type must be that of a message, such as join, move or send'],
    ['{"type":"move","x":1}', 'y is missing'],
    ['{"type":"move","x":0,"y":-1e400}', 'y must be a finite number, not -Infinity'],
    ['{"type":"move","x":100000000.01,"y":0}', 'x must be within ±100000000, not 100000000.01'],
    ['{"type":"move","x":"7","y":0}', 'x must be a finite number, not a string'],
    ['{"type":"move","x":0,"y":0,"z":null}', 'z must be a finite number, not null'],
    ['{"type":"move","x":0,"y":0,"heading":[1]}', 'heading must be a finite number, not an array'],
    [join({ id: '' }), 'id must have 1 to 64 characters'],
    [join({ id: '🥝'.repeat(65) }), 'id must have 1 to 64 characters'],
    [join({ id: 'a'.repeat(65) }), 'id must have 1 to 64 characters'],
    [join({ id: 'a\ud83e' }), 'id must be well-formed Unicode'],
    [join({ id: 7 }), 'id must be a string, not 7'],
    [join({ state: `${'é'.repeat(511)}a` }), 'state takes 1025 bytes as JSON, over the limit of 1024'],
    ['{"type":"state"}', 'state is missing'],
    ['{"type":"state","state":{"hp":1e400}}', 'state holds Infinity, which JSON cannot carry'],
    [`{"type":"state","state":${nested(33)}}`, 'state is nested more than 32 deep'],
    ['{"type":"send"}', 'data is missing'],
    [`{"type":"send","data":"${'a'.repeat(8191)}"}`, 'data takes 8193 bytes as JSON, over the limit of 8192'],
    [`{"type":"send","data":${nested(30_000)}}`, 'data is nested more than 32 deep'],
    ['{"type":"send","data":1,"to":""}', 'to must have 1 to 64 characters'],
    ['{"type":"leave","ref":{}}', 'ref must be a finite number or a string, not an object'],
    ['{"type":"leave","ref":1e400}', 'ref must be a finite number or a string, not Infinity'],
    [`{"type":"leave","ref":"${'r'.repeat(65)}"}`, 'ref must have at most 64 characters'],
  ])('bad message %# is refused with its cause', (text, problem) => {
    expect(parse(text)).toStrictEqual({ problem });
  });

  test.each([
    join({ id: '🥝'.repeat(64), x: 1e8, y: -1e8, state: 'é'.repeat(511) }),
    `{"type":"state","state":${nested(32)}}`,
    `{"type":"send","data":"${'a'.repeat(8190)}","ref":"${'r'.repeat(64)}"}`,
    '{"type":"send","data":null}',
  ])('message %# at the limits is accepted', (text) => {
    expect(parse(text)).toEqual({ message: JSON.parse(text) });
  });

  test('a refusal keeps the ref', () => {
    expect(parse('{"type":"dance","ref":0}')).toMatchObject({ problem: expect.any(String), ref: 0 });
    expect(parse('{"type":"move","ref":"a"}')).toEqual({ problem: 'x is missing', ref: 'a' });
  });

  test('unknown fields are dropped, however deep', () => {
    expect(parse(`{"type":"leave","extra":${nested(30_000)}}`)).toStrictEqual({ message: { type: 'leave' } });
    expect(parse('{"type":"move","x":1,"y":2,"id":3}')).toStrictEqual({ message: { type: 'move', x: 1, y: 2 } });
  });

  test('other limits replace the defaults', () => {
    const limits = { ...LIMITS, stateBytes: 4, coordinate: 10, frameBytes: 50 };
    expect(parse('{"type":"state","state":"abc"}', limits).problem).toMatch('over the limit of 4');
    expect(parse('{"type":"move","x":11,"y":0}', limits).problem).toMatch('within ±10,');
    expect(parse(' '.repeat(51), limits).problem).toMatch(/^the frame takes 5\d bytes, over the limit of 50$/);
  });

  test('a damaged frame gives a one-line problem or a valid message, and never throws', () => {
    const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 3 });
    const property = fc.property(anyMessage, damage, fc.nat(2), (sent, edits, cut) => {
      const frame = encode(sent);
      for (const [at, byte] of edits) frame[at % frame.length] = byte;
      const result = parseClientMessage(frame.subarray(0, frame.length - cut), binary);
      if ('problem' in result) expect(result.problem).toMatch(/^.{1,120}$/);
      else expect(parseClientMessage(encodeJson(result.message), false)).toHaveProperty('message');
    });
    fc.assert(property, { ...SEEDED, numRuns: 3000 });
  });
});

describe('the compact move', () => {
  const parseHex = (hex) => parseClientMessage(Buffer.from(hex, 'hex'), true);

  test.each([
    ['', 'the frame cannot be read: the message ends too early'],
    ['010002', 'the frame cannot be read: the message ends too early'],
    ['7b7d', 'the frame cannot be read: no binary message starts with the byte 123'],
    ['00ff', 'the frame cannot be read: text is not UTF-8'],
    ['0101000001000000000000f87f', 'z must be a finite number, not NaN'],
    ['01008290dfc04a00', 'x must be within ±100000000, not 100000000.01'],
  ])('"%s" is refused', (hex, problem) => {
    expect(parseHex(hex)).toEqual({ problem });
  });

  test('fields of a later version are ignored', () => {
    expect(parseHex('01200204aabb')).toEqual({ message: { type: 'move', x: 0.01, y: 0.02 } });
  });

  test.each([Number.NaN, Number.POSITIVE_INFINITY, 1e300])('%d never turns into a valid position', (x) => {
    expect(parseClientMessage(encodeClientMessage({ type: 'move', x, y: 0 }), true).problem).toMatch(/^x must be/);
  });
});
