import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { packChart, releaseNotes, versionOf } from '../../scripts/release.ts';
import { lacksPrograms, ROOT, run, Workshop } from './programs.ts';

const { version } = manifest;

test('a tag must name the version of the package and the chart', () => {
  expect(versionOf(`v${version}`, ROOT)).toBe(version);
  expect(() => versionOf('v99.0.0-rc.1', ROOT)).toThrow(`version in package.json is ${version}`);
  expect(() => versionOf('latest', ROOT)).toThrow('must be like v1.2.3');
});

test("the notes are the changelog's first section, with links that work outside the repository", () => {
  const changelog = '# Changelog\n\n## 2.0.0\n\n### New\n\n[a](docs/a.md), [b](https://b.test)\n\n## 1.0.0\n\nOld.\n';
  expect(releaseNotes(changelog, '2.0.0', 'https://files.test')).toBe(
    '### New\n\n[a](https://files.test/docs/a.md), [b](https://b.test)\n',
  );
  expect(() => releaseNotes(changelog, '1.0.0', 'https://files.test')).toThrow('must be 1.0.0, not "2.0.0"');
});

test.skipIf(lacksPrograms('helm'))('the packed chart runs the published image', async () => {
  const workshop = new Workshop();
  onTestFinished(() => workshop.close());
  const file = join(workshop.folder, 'chart.tgz');
  packChart(ROOT, version, 'registry.example.com/team/kiwano', file);
  const manifests = await run('helm', ['template', file, '--set', 'auth.anonymous=true']);
  expect(new Set(manifests.match(/(?<=image: ").*kiwano.*(?=")/g))).toEqual(
    new Set([`registry.example.com/team/kiwano:${version}`]),
  );
});
