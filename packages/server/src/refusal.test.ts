import { expect, test, vi } from 'vitest';
import { ApiError, Refusal } from './index.ts';

test('errors are known across copies of the module', async () => {
  vi.resetModules();
  const copy = await import('./index.ts');
  expect(copy.Refusal).not.toBe(Refusal);
  expect(new copy.Refusal('no')[Symbol.for('kiwano.Refusal')]).toBe(true);
  expect(new copy.Refusal('no') instanceof Refusal).toBe(true);
  expect(new copy.ApiError(404, {}) instanceof ApiError).toBe(true);
  for (const other of [new Error('no'), new ApiError(404, {}), null, 'no'])
    expect(other instanceof Refusal).toBe(false);
});

test('a subclass is a Refusal, and not the other way round', () => {
  class TooPoor extends Refusal {}
  const answers = [
    new TooPoor() instanceof Refusal,
    new TooPoor() instanceof TooPoor,
    new Refusal() instanceof TooPoor,
  ];
  expect(answers).toEqual([true, true, false]);
});
