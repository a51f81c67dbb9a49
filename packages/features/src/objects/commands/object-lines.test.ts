import { LIMITS } from '@kiwano/protocol';
import { expect, test } from 'vitest';
import { ObjectReader } from './object-lines.ts';

test('only a line feed ends a line, wherever the pieces of the text end', () => {
  const reader = new ObjectReader('file', LIMITS);
  for (const piece of '{"id":"a\u2028","x":1,"y":2}\r\n\n{"id":"b\u2029","x":1,"y":2}') reader.read(piece);
  reader.end();
  expect(reader.objects.map(({ id }) => id)).toEqual(['a\u2028', 'b\u2029']);
});

test('a line that is too long is named before it ends', () => {
  const reader = new ObjectReader('file', LIMITS);
  reader.read(`\n${' '.repeat(4_000_000)}`);
  expect(() => reader.read(' ')).toThrow('file, line 2: it has over 4000000 characters');
});

test('a state with a whole number that would be rounded is refused', () => {
  const reader = new ObjectReader('file', LIMITS);
  expect(() => reader.read('{"id":"a","x":1,"y":2,"state":90071992547409931}\n')).toThrow('as a string');
});

test('an id may repeat only in another space', () => {
  const reader = new ObjectReader('file', LIMITS);
  const line = (space) => `${JSON.stringify({ id: 'a', space, x: 1, y: 2 })}\n`;
  reader.read(line(undefined) + line('cave'));
  expect(() => reader.read(line('default'))).toThrow('line 3: line 1 has the same id in the same space');
  expect(() => new ObjectReader('file', LIMITS).read(line(''))).toThrow('line 1: space must have 1 to 64 characters');
});
