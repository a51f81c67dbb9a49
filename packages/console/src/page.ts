import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';

export interface MapPage {
  html: string;
  /** The Content-Security-Policy that lets exactly this page run. */
  policy: string;
}

const source = (name: string): string => fileURLToPath(new URL(`web/${name}`, import.meta.url));
const allow = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

async function bundle(name: string): Promise<string> {
  const { build } = await import('esbuild');
  const options = { bundle: true, minify: true, write: false, format: 'esm', target: 'es2022' } as const;
  return (await build({ entryPoints: [source(name)], ...options })).outputFiles[0].text;
}

/**
 * The map as one document, which works under any path, and cannot mix two versions during an upgrade.
 * This runs only from source: the build puts its result in the place of this module.
 */
export async function mapPage(): Promise<MapPage> {
  const [template, script, style] = await Promise.all([
    readFile(source('index.html'), 'utf8'),
    bundle('main.ts'),
    bundle('style.css'),
  ]);
  const policy = [
    "default-src 'none'",
    `script-src ${allow(script)}`,
    `style-src ${allow(style)}`,
    'img-src data:',
    // Proxies come and go while the page is open, each at an address of its own.
    "connect-src 'self' ws: wss:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; ');
  const inline = `<style>${style}</style><script type="module">${script}</script>`;
  return { html: template.replace('</head>', () => `${inline}</head>`), policy };
}
