import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse, parseDocument } from 'yaml';

const CHART = 'helm/kiwano';

const read = (...path: string[]): string => readFileSync(join(...path), 'utf8');

/** The version that `tag` names. Throws unless the package and the chart in `root` have it. */
export function versionOf(tag: string, root: string): string {
  const version = /^v(\d+\.\d+\.\d+(-[\da-z.]+)?)$/.exec(tag)?.[1];
  if (!version) throw new Error(`the tag must be like v1.2.3 or v1.2.3-rc.1, not "${tag}"`);
  const chart = parse(read(root, CHART, 'Chart.yaml'));
  const found = {
    'version in package.json': JSON.parse(read(root, 'package.json')).version,
    'version in Chart.yaml': chart.version,
    'appVersion in Chart.yaml': chart.appVersion,
  };
  for (const [place, value] of Object.entries(found))
    if (value !== version) throw new Error(`the tag is ${tag}, but ${place} is ${value}`);
  return version;
}

/** The changelog's section for `version`. Its links lead under `filesUrl`, since the notes are shown elsewhere. */
export function releaseNotes(changelog: string, version: string, filesUrl: string): string {
  const [heading, ...lines] = (changelog.split(/^## /m)[1] ?? '').split('\n');
  if (heading !== version) throw new Error(`the first section of CHANGELOG.md must be ${version}, not "${heading}"`);
  const notes = lines.join('\n').trim();
  return `${notes.replace(/\]\((?!\w+:)/g, () => `](${filesUrl}/`)}\n`;
}

/** Writes the chart to `file`, with `image` as its default. */
export function packChart(root: string, version: string, image: string, file: string): void {
  const folder = mkdtempSync(join(tmpdir(), 'kiwano-chart-'));
  try {
    const copy = join(folder, 'kiwano');
    cpSync(join(root, CHART), copy, { recursive: true });
    const values = parseDocument(read(copy, 'values.yaml'));
    values.setIn(['image', 'repository'], image);
    writeFileSync(join(copy, 'values.yaml'), values.toString());
    execFileSync('helm', ['package', copy, '--destination', folder]);
    cpSync(join(folder, `kiwano-${version}.tgz`), file);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
