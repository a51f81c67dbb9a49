import fc from 'fast-check';
import { expect, test } from 'vitest';
import { snapshot } from './snapshot.ts';

test('a snapshot equals its value whatever came before, and is kept while the value is equal', () => {
  const json = fc.jsonValue().map((value) => JSON.stringify(value));
  fc.assert(
    fc.property(json, json, (text, earlier) => {
      const copy = snapshot(JSON.parse(text), JSON.parse(earlier));
      expect(JSON.stringify(copy)).toBe(text);
      expect(snapshot(JSON.parse(text), copy)).toBe(copy);
    }),
  );
});

test('it does not follow a change in place, and the next one shares what stayed', () => {
  const value = { view: new Map(Object.entries({ ada: { x: 0 }, bo: { x: 1 } })), online: new Set(['cy']) };
  const first = snapshot(value, undefined);
  value.view.get('ada').x = 5;
  const second = snapshot(value, first);
  expect([first.view.get('ada'), second.view.get('ada')]).toEqual([{ x: 0 }, { x: 5 }]);
  expect(second.view.get('bo')).toBe(first.view.get('bo'));
  expect(second.online).toBe(first.online);
  value.online.add('di');
  expect([first.online.size, snapshot(value, second).online.size]).toEqual([1, 2]);
});

test("a key named __proto__ in another player's state stays a key", () => {
  const copy = snapshot(JSON.parse('{"__proto__":{"admin":true}}'), {});
  expect([copy.admin, Object.keys(copy)]).toEqual([undefined, ['__proto__']]);
});
