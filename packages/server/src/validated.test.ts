import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { Refusal } from './refusal.ts';
import { validated } from './validated.ts';

const SHOT = z.object({ targets: z.array(z.string()), power: z.number().default(1) });

test("a hook gets the schema's output, and answers at once", () => {
  const hook = validated(SHOT, (...given) => given);
  expect(hook('avatar', { targets: [], extra: 1 }, 'world')).toEqual(['avatar', { targets: [], power: 1 }, 'world']);
});

test.for([
  [{ targets: ['bo', 7] }, /^data\.targets\.1: .*expected string/],
  [undefined, /^data: .*expected object/],
])('%j is refused, and the hook does not run', ([data, message]) => {
  const hook = vi.fn();
  const run = () => validated(SHOT, hook)({}, data, {});
  expect(run).toThrow(Refusal);
  expect(run).toThrow(message);
  expect(hook).not.toHaveBeenCalled();
});

test('a schema may be async, and may give its path as segments', async () => {
  const validate = async (value) => (value ? { value } : { issues: [{ message: 'taken', path: [{ key: 'name' }] }] });
  const hook = validated({ '~standard': { validate } }, (_avatar, data) => data);
  expect(await hook({}, 'ada', {})).toBe('ada');
  await expect(hook({}, '', {})).rejects.toEqual(new Refusal('data.name: taken'));
});

test('what is no schema fails when the rules load', () => {
  expect(() => validated({ name: z.string() }, () => {})).toThrow('takes a Standard Schema');
});
