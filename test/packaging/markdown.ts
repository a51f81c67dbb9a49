import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** The Markdown files under a folder, as paths from `root`. */
export function pagesIn(root: string, folder: string): string[] {
  const files = readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' });
  return files.filter((file) => file.endsWith('.md')).map((file) => join(folder, file));
}

/** A page without its blocks of code. */
export const proseOf = (file: string): string => readFileSync(file, 'utf8').replace(/^```[\s\S]*?^```$/gm, '');

/** The anchors that GitHub gives to a page's headings. A repeated heading gets a number. */
function anchorsOf(file: string): string[] {
  const slugs = Array.from(proseOf(file).matchAll(/^#+ (.*)$/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier > 0 ? `${slug}-${earlier}` : slug;
  });
}

/** The relative links of a page that lead to no file, or to no heading. */
export function deadLinks(root: string, page: string): string[] {
  const file = join(root, page);
  const links = Array.from(proseOf(file).matchAll(/\]\(([^)]+)\)/g), ([, link]) => link);
  const dead = links.filter((link) => {
    if (/^[a-z]+:/.test(link)) return false;
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(file), path) : file;
    return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  return dead.map((link) => `${page}: ${link}`);
}
