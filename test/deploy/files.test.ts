import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SETTINGS } from '@kiwano/features';
import { validate } from 'dockerfile-utils';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { generatedFiles } from '../../deploy/generate/files.ts';
import { ROLES } from './chart.ts';
import { lacksPrograms, ROOT, run } from './programs.ts';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');

test.for(Object.entries(generatedFiles()))('%s is what pnpm generate:deploy writes', ([path, text]) => {
  expect(read(path)).toBe(text);
});

test('the Dockerfile passes its lint, and its user is not root', () => {
  expect(validate(read('deploy/Dockerfile'))).toEqual([]);
  expect(read('deploy/Dockerfile').split('\nFROM ').at(-1)).toMatch(/^USER [1-9]\d*:\d+$/m);
});

test.skipIf(lacksPrograms('docker-compose'))('Compose gives each role settings that it accepts', async () => {
  const config = await run('docker-compose', ['--file', 'deploy/compose.yaml', 'config', '--format', 'json']);
  const services = Object.entries(JSON.parse(config).services);
  const members = services.filter(([, { command }]) => ROLES.includes(command?.[0]));
  expect(new Set(members.map(([, { command }]) => command[0]))).toEqual(new Set(ROLES));
  const { names, port } = parse(read('deploy/compose/prometheus.yaml')).scrape_configs[0].dns_sd_configs[0];
  for (const [name, { command, environment }] of members) {
    expect(SETTINGS.read(command[0], {}, { KIWANO_HOST: '0.0.0.0', ...environment }).adminPort).toBe(port);
    expect(names).toContain(name);
  }
  for (const [, { volumes = [], ports = [] }] of services) {
    for (const { source, type } of volumes) if (type === 'bind') expect(existsSync(source), source).toBe(true);
    for (const { host_ip } of ports) expect(host_ip).toBe('127.0.0.1');
  }
});

test.skipIf(lacksPrograms('haproxy', 'promtool'))("HAProxy and Prometheus accept Compose's files", async () => {
  await run('haproxy', ['-c', '-f', 'deploy/compose/haproxy.cfg']);
  expect(await run('promtool', ['check', 'config', '--syntax-only', 'deploy/compose/prometheus.yaml'])).toContain(
    'SUCCESS',
  );
});

test.skipIf(lacksPrograms('actionlint'))('the workflows pass their lint', async () => {
  expect(await run('actionlint', ['.github/workflows/ci.yml', '.github/workflows/release.yml'])).toBe('');
});

describe('alerts', () => {
  const { rules } = parse(read('helm/kiwano/files/alerts.yaml')).groups[0];
  const TESTS = 'test/deploy/alerts.promtool.yaml';

  test.skipIf(lacksPrograms('promtool'))('pass their promtool tests', async () => {
    expect(await run('promtool', ['test', 'rules', TESTS])).toContain('SUCCESS');
  });

  test('each is tested both firing and quiet', () => {
    const cases = parse(read(TESTS)).tests.flatMap(({ alert_rule_test }) => alert_rule_test);
    for (const { alert } of rules) {
      const outcomes = cases
        .filter(({ alertname }) => alertname === alert)
        .map(({ exp_alerts }) => Boolean(exp_alerts));
      expect(new Set(outcomes), alert).toEqual(new Set([true, false]));
    }
  });

  test('each names its entry in the runbook, which has no others', () => {
    const headings = [...read('docs/guides/runbook.md').matchAll(/^## (.*)$/gm)].map(([, heading]) => heading);
    expect(headings).toEqual(rules.map(({ alert }) => alert));
    for (const { alert, annotations } of rules)
      expect(annotations.runbook).toBe(`docs/guides/runbook.md#${alert.toLowerCase()}`);
  });
});
