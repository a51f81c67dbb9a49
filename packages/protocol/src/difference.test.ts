import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ByteReader, ByteWriter, differenceOrWhole, encodeJson } from './index.ts';
import { readChangedText } from './record-readers.ts';
import { json, SEEDED } from './testing/arbitraries.ts';

/** Returns the bytes that the change takes. */
function expectRestored(base, next) {
  const sent = differenceOrWhole(encodeJson(base), encodeJson(next));
  const out = new ByteWriter();
  out.sized(sent);
  expect(readChangedText(new ByteReader(out.view()), JSON.stringify(base))).toBe(JSON.stringify(next));
  expect(sent.length).toBeLessThanOrEqual(encodeJson(next).length);
  return sent.length;
}

test('any value is restored from any other, and never takes more bytes than it has', () => {
  fc.assert(
    fc.property(json, json, (base, next) => void expectRestored(base, next)),
    SEEDED,
  );
});

test('an edited text is restored, also where characters share their first or last bytes', () => {
  const letters = fc.array(fc.constantFrom(...'aa,,"éèĩ€₭😀😁🐀'), { maxLength: 60, size: 'max' });
  const edit = fc.tuple(fc.nat(60), fc.nat(3), fc.array(fc.constantFrom(...'a,éĩ₭😁🐀'), { maxLength: 3 }));
  let shorter = 0;
  const property = fc.property(letters, fc.array(edit, { maxLength: 4 }), (base, edits) => {
    const next = edits.reduce((text, [at, dropped, added]) => text.toSpliced(at, dropped, ...added), base).join('');
    if (expectRestored(base.join(''), next) < encodeJson(next).length) shorter++;
  });
  fc.assert(property, { ...SEEDED, numRuns: 3000 });
  expect(shorter).toBeGreaterThan(2000);
});

const HERO = { hp: 100, name: 'Åsa the Bold', motion: 'run', bag: ['rope', 'lamp'], team: 'blue', ammo: 12 };

test.each([
  ['one value', { hp: 97 }, 6],
  ['three values, far apart', { hp: 97, motion: 'idle', ammo: 11 }, 17],
  ['a longer list', { bag: ['rope', 'axe', 'lamp'] }, 10],
])('a change of %s costs little more than what is new', (_, change, bytes) => {
  expect(expectRestored(HERO, { ...HERO, ...change })).toBe(bytes);
});
