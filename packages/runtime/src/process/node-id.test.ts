import { expect, test } from 'vitest';
import { newNodeId } from './node-id.ts';

test('ids are short, unique, and sort in the order of their making', () => {
  const ids = Array.from({ length: 1000 }, newNodeId);
  expect([...new Set(ids)].sort()).toEqual(ids);
  expect(ids[0]).toMatch(/^\w{9}-\w{5}$/);
});
