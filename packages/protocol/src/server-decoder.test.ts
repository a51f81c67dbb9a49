import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DecodeError, ServerDecoder } from './index.ts';
import { ageAndJump, id, json, pose, ref, SEEDED } from './testing/arbitraries.ts';
import { ReferenceEncoder } from './testing/reference-encoder.ts';

const neighbors = fc.uniqueArray(
  fc.tuple(id, pose, json).map(([id, pose, state]) => ({ id, ...pose, state })),
  { selector: ({ id }) => id },
);

// The nth fate befalls the nth avatar of the view.
const fate = fc.record(
  { leaves: fc.constant(true), pose, ageAndJump, state: fc.tuple(json), hop: fc.nat(7), trusted: fc.tuple(json) },
  { requiredKeys: ['ageAndJump'] },
);
const tick = fc.record({ ms: fc.nat(5000), reset: fc.nat(5), fates: fc.array(fate), arrivals: neighbors });

const timing = (time, [age, jump]) => ({ time: time - (time % 4) - 4 * age, ...(jump && { jump }) });

function updatesOf(ticks, times) {
  let view = [];
  let time = 1_800_000_000_000;
  return ticks.map(({ ms, reset, fates, arrivals }) => {
    time += ms;
    if (reset === 0) view = [];
    const leave = view.filter((_, i) => fates[i]?.leaves);
    view = view.filter((id) => !leave.includes(id));
    const enter = arrivals.filter(({ id }) => !view.includes(id));
    view.push(...enter.map(({ id }) => id));
    const move = view.flatMap((id, i) =>
      fates[i]?.pose ? [{ id, ...fates[i].pose, ...(times && timing(time, fates[i].ageAndJump)) }] : [],
    );
    const state = view.flatMap((id, i) => (fates[i]?.state ? [{ id, state: fates[i].state[0] }] : []));
    const hop = view.flatMap((id, i) => (fates[i]?.hop === undefined ? [] : [{ id, hop: fates[i].hop }]));
    const trusted = view.flatMap((id, i) => (fates[i]?.trusted ? [{ id, trusted: fates[i].trusted[0] }] : []));
    const sections = Object.entries({ leave, enter, move, state, hop, trusted }).filter(
      ([, entries]) => entries.length > 0,
    );
    return { type: 'update', time, ...(reset === 0 && { reset: true }), ...Object.fromEntries(sections) };
  });
}

const world = { geometry: 'plane', k: 3, tickHz: 10, lingerMs: 1000 };
const reply = fc.oneof(
  id.map((id) => ({ type: 'welcome', id, resume: 'r', resumed: false, world })),
  fc.tuple(id, json).map(([from, data]) => ({ type: 'message', from, data })),
  fc.tuple(ref, neighbors).map(([ref, neighbors]) => ({ type: 'neighbors', ref, neighbors })),
  neighbors.map((neighbors) => ({ type: 'neighbors', neighbors })),
  ref.map((ref) => ({ type: 'ack', ref })),
  ref.map((ref) => ({ type: 'error', ref, code: 'overloaded', message: 'full', retryAfterMs: 5 })),
);

const stream = fc
  .tuple(fc.array(tick, { minLength: 1 }), fc.array(reply), fc.boolean(), fc.boolean())
  .map(([ticks, replies, times, differences]) => {
    const messages = updatesOf(ticks, times).flatMap((update, i) => [update, ...replies.slice(i, i + 1)]);
    if (!times && !differences) return messages;
    const granted = { ...(times && { times }), ...(differences && { differences }) };
    const welcome = { type: 'welcome', id: 'me', resume: 'r', resumed: false, world };
    return [welcome, ...messages].map((message) => (message.type === 'welcome' ? { ...message, ...granted } : message));
  });

function encodeAll(messages) {
  const encoder = new ReferenceEncoder();
  return messages.map((message) => encoder.encode(message));
}

const decodeHex = (hex) => new ServerDecoder().decode(Buffer.from(hex.replaceAll(' ', ''), 'hex'));

test('a stream decodes to the messages that made it, wherever the frames are cut', () => {
  const property = fc.property(stream, fc.nat(10), (messages, cut) => {
    const records = encodeAll(messages);
    const decoder = new ServerDecoder();
    const frames = [records.slice(0, cut), records.slice(cut)].map((part) => Buffer.concat(part));
    expect(frames.flatMap((frame) => decoder.decode(frame))).toStrictEqual(messages);
  });
  fc.assert(property, { ...SEEDED, numRuns: 200 });
});

test('skips are right in a view too long for one byte', () => {
  const enter = Array.from({ length: 300 }, (_, i) => ({ id: `n${i}`, x: i, y: 0, state: null }));
  const messages = [
    { type: 'update', time: 1, enter },
    { type: 'update', time: 2, leave: ['n0', 'n200'], move: [{ id: 'n299', x: 0, y: 1 }] },
    { type: 'update', time: 2, state: [{ id: 'n201', state: 1 }] },
  ];
  expect(new ServerDecoder().decode(Buffer.concat(encodeAll(messages)))).toStrictEqual(messages);
});

test('records and trailing sections of a later version are skipped', () => {
  expect(decodeHex('63 02 aa bb   02 0b 05 82 01 01 00 01 61 00 00 cc dd   02 02 01 00')).toStrictEqual([
    { type: 'update', time: 5, enter: [{ id: 'a', x: 0, y: 0, state: null }] },
    { type: 'update', time: 6 },
  ]);
});

test('a section with no entries is left out', () => {
  expect(decodeHex('02 06 05 0f 00 00 00 00')).toStrictEqual([{ type: 'update', time: 5 }]);
});

test.each([
  ['02 05 00', 'ends too early'],
  ['02 01 00   02 02 00 00', 'ends too early'],
  ['02 07 00 02 ff ff ff ff 0f', 'ends too early'],
  ['02 04 00 01 01 00', 'past the end of the view'],
  ['02 06 00 04 01 00 00 00', 'past the end of the view'],
  ['02 05 00 08 01 00 00', 'past the end of the view'],
  ['02 0f 00 0a 01 00 01 61 00 00 01 00 04 00 01 00 00', 'ends too early'],
  ['02 08 00 02 01 08 01 61 00 00', 'unknown field'],
  ['04 04 01 61 01 7b', 'not JSON'],
  ['05 01 37', 'the ack record is malformed'],
])('%s is refused', (hex, cause) => {
  expect(() => decodeHex(hex)).toThrow(cause);
});

test('a damaged frame throws nothing but DecodeError', () => {
  const frame = Buffer.concat(encodeAll(fc.sample(stream, { ...SEEDED, numRuns: 10 }).toSorted(bySize)[5]));
  let refused = 0;
  const property = fc.property(fc.array(fc.tuple(fc.nat(frame.length - 1), fc.nat(255))), (edits) => {
    const damaged = Uint8Array.from(frame);
    for (const [at, byte] of edits) damaged[at] = byte;
    try {
      new ServerDecoder().decode(damaged);
    } catch (error) {
      expect(error).toBeInstanceOf(DecodeError);
      refused++;
    }
  });
  fc.assert(property, { ...SEEDED, numRuns: 3000 });
  expect(refused).toBeGreaterThan(1000);
});

function bySize(a, b) {
  return JSON.stringify(a).length - JSON.stringify(b).length;
}
