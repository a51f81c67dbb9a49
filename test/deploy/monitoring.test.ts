import { readFileSync } from 'node:fs';
import { freePort } from '@kiwano/runtime/testing';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { PATIENTLY } from '../support/processes.ts';
import { ALL_ROLES, ANONYMOUS, render, selects } from './chart.ts';
import { LocalFleet, lacksLocalFleet } from './local-fleet.ts';
import { ROOT, statusOf, until } from './programs.ts';

const AVATARS = 60;
const ON = { enabled: true };
const VALUES = {
  ...ANONYMOUS,
  settings: { splitAt: 25, actors: 100, maxActorAvatars: 0 },
  rules: { file: 'rules.js', files: { 'rules.js': 'export default { move: () => true };' } },
  shard: { autoscaling: { ...ON, prometheusUrl: 'http://prometheus.example.com' } },
  arbiter: { ...ON, replicas: 1 },
  simulator: { ...ON, replicas: 1 },
  monitoring: { serviceMonitor: { ...ON, interval: '1s' }, prometheusRule: ON, dashboards: ON },
};

/** What Grafana would put in. */
const VARIABLES = { $job: 'game/kiwano', $instance: '.*', $__rate_interval: '1m' };
const interpolate = (query) => query.replace(/\$\w+/g, (name) => VARIABLES[name] ?? expect.fail(`unknown: ${name}`));

/** What the Prometheus Operator would make of the ServiceMonitor. */
function scrapeConfig(fleet: LocalFleet) {
  const { selector, endpoints } = fleet.manifests.all('ServiceMonitor')[0].spec;
  const [{ port, interval, relabelings }] = endpoints;
  const services = fleet.manifests
    .all('Service')
    .filter(({ metadata }) => selects(selector.matchLabels, metadata.labels));
  const static_configs = services.flatMap((service) => {
    const { targetPort } = service.spec.ports.find(({ name }) => name === port);
    const target = (pod) => ({ targets: [pod.address(targetPort)], labels: { __meta_kubernetes_pod_name: pod.name } });
    return fleet.endpoints(service).map(target);
  });
  const relabel_configs = relabelings.map(({ targetLabel, sourceLabels, ...rest }) => ({
    ...rest,
    target_label: targetLabel,
    source_labels: sourceLabels,
  }));
  return { job_name: 'pods', scrape_interval: interval, static_configs, relabel_configs };
}

describe.skipIf(lacksLocalFleet('prometheus'))('a real Prometheus that scrapes the rendered fleet', () => {
  let fleet: LocalFleet;
  let prometheusUrl: string;

  const api = async (path) => (await fetch(`${prometheusUrl}/api/v1/${path}`)).json();

  /** The values of a query's series. */
  async function query(expression) {
    const { error, data } = await api(`query?query=${encodeURIComponent(expression)}`);
    expect(error, expression).toBeUndefined();
    return data.result.map(({ value }) => Number(value[1]));
  }
  const hasData = async (expression) => (await query(expression)).some(Number.isFinite);

  beforeAll(async () => {
    fleet = new LocalFleet(await render(VALUES));
    const { workshop, manifests } = fleet;
    await fleet.start({ allocator: [0], dispatcher: [0], shard: [0, 1, 2, 3], simulator: [] });
    // It is given the allocator's address.
    await fleet.add('simulator', 0);
    await until(() => fleet.pods('allocator')[0].metric('kiwano_allocator_proxies{'), 2);
    const config = {
      global: { evaluation_interval: '1s' },
      rule_files: [workshop.write('rules.yaml', JSON.stringify(manifests.all('PrometheusRule')[0].spec))],
      scrape_configs: [scrapeConfig(fleet)],
    };
    prometheusUrl = `http://127.0.0.1:${await freePort()}`;
    const prometheus = workshop.start([
      'prometheus',
      `--config.file=${workshop.write('prometheus.yaml', JSON.stringify(config))}`,
      `--storage.tsdb.path=${workshop.folder}/data`,
      `--web.listen-address=${new URL(prometheusUrl).host}`,
    ]);
    const url = `http://${fleet.pods('allocator')[0].address('main')}`;
    workshop.start([
      process.execPath,
      'dist/kiwano.js',
      'swarm',
      '--url',
      url,
      `--avatars=${AVATARS}`,
      '--seconds=900',
    ]);
    await until(() => statusOf(`${prometheusUrl}/-/ready`, prometheus), 200);
    await until(() => query('sum(kiwano_shard_hosted)'), [AVATARS]);
  }, 120_000);
  afterAll(() => fleet?.workshop.close());

  test('every query of every panel has data, and every variable has values', async () => {
    const maps = fleet.manifests.all('ConfigMap').filter(({ metadata }) => metadata.labels.grafana_dashboard);
    const dashboards = maps.flatMap(({ data }) => Object.values(data).map((text) => JSON.parse(text)));
    expect(dashboards.map(({ uid }) => uid).sort()).toEqual(['kiwano-proxies', 'kiwano-shards', 'kiwano-world']);
    for (const { panels, templating } of dashboards) {
      for (const { title, targets } of panels.filter(({ type }) => type !== 'row')) {
        expect(targets.length, title).toBeGreaterThan(0);
        for (const { expr, legendFormat } of targets) {
          // A label that the legend names must be there, too.
          const labels = [...legendFormat.matchAll(/{{(\w+)}}/g)].map(([, label]) => label);
          const labelsOfData = async () => {
            if (!(await hasData(interpolate(expr)))) return 'no data';
            const { data } = await api(`query?query=${encodeURIComponent(interpolate(expr))}`);
            return { labels: Object.keys(data.result[0].metric) };
          };
          await expect
            .poll(labelsOfData, { ...PATIENTLY, message: `${title}: ${expr}` })
            .toEqual({ labels: expect.arrayContaining(labels) });
        }
      }
      for (const variable of templating.list.filter(({ type }) => type === 'query')) {
        const [, series, label] = /^label_values\((.*), (\w+)\)$/.exec(interpolate(variable.query));
        expect((await api(`label/${label}/values?match[]=${encodeURIComponent(series)}`)).data).not.toEqual([]);
      }
    }
  });

  test('every alert runs, on series that exist', async () => {
    const rules = async () => (await api('rules')).data.groups[0].rules;
    await expect.poll(async () => (await rules()).filter(({ health }) => health !== 'ok')).toEqual([]);
    for (const { expr } of fleet.manifests.all('PrometheusRule')[0].spec.groups[0].rules) {
      await query(expr);
      for (const series of expr.match(/\w+{.*?}/g))
        await expect.poll(() => hasData(series), { message: series }).toBe(true);
    }
  });

  test("the shards' autoscaler asks for one more than are active", async () => {
    const [{ metadata }] = fleet.manifests.all('ScaledObject')[0].spec.triggers;
    await expect.poll(() => query(`${metadata.query} - count(kiwano_shard_hosted > 0)`), PATIENTLY).toEqual([1]);
  });

  test('the views are counted by size, and moves are timed', async () => {
    await expect.poll(() => query('sum(kiwano_shard_views{le="+Inf"})')).toEqual([AVATARS]);
    await expect.poll(() => query('sum(kiwano_shard_views{le="60"})')).toEqual([AVATARS]);
    await expect.poll(() => query('sum(kiwano_shard_views{le="5"})')).toEqual([0]);
    await expect.poll(() => hasData('kiwano_proxy_move_to_view_seconds_sum > 0')).toBe(true);
  });

  test('docs/reference/metrics.md lists every metric, with its type and labels', async () => {
    const page = readFileSync(`${ROOT}/docs/reference/metrics.md`, 'utf8');
    const rows = [...page.matchAll(/^\| `(\w+)` \| (\w+) \| ([^|]*)\|/gm)];
    const documented = rows.map(([, name, type, labels]) => [name, type, labels.replaceAll('`', '').trim()].join(' '));
    // The dispatcher's orders have no series, and so show no labels, before the first split.
    await expect.poll(() => hasData('kiwano_dispatcher_orders_total'), PATIENTLY).toBe(true);
    const text = (await Promise.all(ALL_ROLES.map((role) => fleet.pods(role)[0].metrics()))).join('\n');
    const served = [...text.matchAll(/^# TYPE (\w+) (\w+)$/gm)].map(([, name, type]) => {
      const sample = new RegExp(`^${name}(?:_count)?{(.*)}`, 'm').exec(text)?.[1] ?? '';
      const labels = [...sample.matchAll(/(\w+)="/g)].map(([, label]) => label).filter((label) => label !== 'role');
      return [name, type, labels.join(', ')].join(' ');
    });
    expect(documented.filter((row) => !served.includes(row))).toEqual([]);
    expect(served.filter((row) => row.startsWith('kiwano_') && !documented.includes(row))).toEqual([]);
  });

  test('helm test joins two avatars through the Services, in a world that is in use', async () => {
    expect(await fleet.helmTest()).toContain('saw each other and passed a message');
  });
});
