import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './install.ts';

const dependenciesOf = (...folder) =>
  JSON.parse(readFileSync(join(ROOT, ...folder, 'package.json'))).dependencies ?? {};

test("the root depends on exactly the workspace's libraries, in the same versions", () => {
  const used = ['packages', 'services']
    .flatMap((group) => readdirSync(join(ROOT, group)).map((name) => dependenciesOf(group, name)))
    .flatMap(Object.entries)
    .filter(([, range]) => !range.startsWith('workspace:'));
  const names = (entries) => new Set(entries.map(([name, range]) => `${name}@${range}`));
  expect(names(Object.entries(dependenciesOf()))).toEqual(names(used));
});
