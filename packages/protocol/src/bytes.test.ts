import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ByteReader, ByteWriter, DecodeError } from './index.ts';
import { SEEDED } from './testing/arbitraries.ts';

const VALUES = {
  varint: fc.maxSafeNat(),
  signed: fc.integer({ min: -(2 ** 51), max: 2 ** 51 }),
  float64: fc.double(),
  decimal: fc
    .oneof(
      fc.double(),
      fc.integer().map((n) => n / 1000),
    )
    .map((value) => value + 0),
  text: fc.oneof(fc.string(), fc.string({ unit: 'binary', size: 'medium' }), fc.constant('\ufeffa')),
};

test.each(Object.keys(VALUES))('%s values come back from a buffer that had to grow', (kind) => {
  const property = fc.property(fc.array(VALUES[kind]), (values) => {
    const writer = new ByteWriter(1);
    for (const value of values) writer[kind](value);
    const reader = new ByteReader(writer.take());
    expect(values.map(() => reader[kind]())).toEqual(values);
    expect(reader.done).toBe(true);
  });
  fc.assert(property, SEEDED);
});

test.each([
  ['varint', '80', 'ends too early'],
  ['varint', 'ffffffffffffff7f', 'too large'],
  ['varint', '808080808080808000', 'too large'],
  ['decimal', '03', 'unknown form'],
  ['decimal', '010000', 'ends too early'],
  ['text', '0561', 'ends too early'],
  ['text', '0261ff', 'not UTF-8'],
])('%s refuses %s', (kind, hex, cause) => {
  const read = () => new ByteReader(Buffer.from(hex, 'hex'))[kind]();
  expect(read).toThrow(DecodeError);
  expect(read).toThrow(cause);
});
