import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from './install.ts';
import { deadLinks, pagesIn, proseOf } from './markdown.ts';

const DOCS = pagesIn(ROOT, 'docs');
const PAGES = ['README.md', 'test/bench/README.md', ...DOCS, ...pagesIn(ROOT, 'examples')];

const matches = (pattern: RegExp) =>
  PAGES.flatMap((page) => Array.from(proseOf(join(ROOT, page)).matchAll(pattern), (match) => match.slice(1)));

test('a link to a missing file or heading counts as dead', () => {
  const folder = mkdtempSync(join(tmpdir(), 'kiwano-docs-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'a.md'), '# `f(x, y)`\n[1](#fx-y) [2](a.md#fx-y) [3](b.md) [4](a.md#g)');
  expect(deadLinks(folder, 'a.md')).toEqual(['a.md: b.md', 'a.md: a.md#g']);
});

test('every relative link and anchor resolves', () => {
  expect(PAGES.flatMap((page) => deadLinks(ROOT, page))).toEqual([]);
});

test('the index lists every page', () => {
  const index = proseOf(join(ROOT, 'docs/README.md'));
  expect(DOCS.filter((page) => !index.includes(`](${relative('docs', page)})`))).toEqual(['docs/README.md']);
});

test('every source path that a page names exists', () => {
  const paths = matches(/`((?:packages|services|test|scripts|deploy|helm|\.ci|\.github)\/[^`* ]*)`/g).flat();
  expect(paths.length).toBeGreaterThan(100);
  expect(paths.filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
});

test('a name that a page places in a file is declared there', () => {
  const places = matches(/`(\w+)`\s+in\s+`([\w/.-]+\.ts)`/g).filter(([, path]) => path.includes('/'));
  expect(places.length).toBeGreaterThan(50);
  const missing = places.filter(([name, path]) => {
    const file = join(ROOT, path);
    const declaration = new RegExp(`\\b(class|interface|type|function|const) ${name}\\b`);
    return !existsSync(file) || !declaration.test(readFileSync(file, 'utf8'));
  });
  expect(missing).toEqual([]);
});
