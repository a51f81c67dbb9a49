import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ANONYMOUS, CHART, PRODUCTION, render } from './chart.ts';
import { lacksPrograms, ROOT, run, Workshop } from './programs.ts';
import { checkSchema, MODELS } from './schemas.ts';

const PROXIES = 300;
const PARENTS = { httpRoute: { parentRefs: [{ name: 'gateway' }] } };
const platform = (name) => [...PRODUCTION, '--values', `${CHART}/platforms/${name}.yaml`];

/** What each proxy advertises, after its container's command has run. */
async function advertisedUrls(manifests) {
  const [{ command, env }] = manifests.workload('proxy').spec.template.spec.containers;
  const given = (index) => env.find(({ name }) => name === 'KIWANO_ADVERTISE').value.replace('$(POD_INDEX)', index);
  const ordinals = [...Array(PROXIES).keys()];
  if (!command) return ordinals.map(given);
  expect(command.slice(0, 2)).toEqual(['sh', '-c']);
  const workshop = new Workshop();
  onTestFinished(() => workshop.close());
  const script = command[2].replace('exec kiwano proxy', 'echo "$KIWANO_ADVERTISE"');
  const pods = ordinals.map((index) => `(POD_INDEX=${index} KIWANO_ADVERTISE=${given(index)}\n${script})`);
  return (await run('sh', [workshop.write('pods.sh', pods.join('\n'))])).trim().split('\n');
}

/** The names of what the policies of a kind are attached to. */
const targetsOf = (manifests, kind) =>
  manifests.all(kind).flatMap(({ spec }) => (spec.targetRefs ?? [spec.targetRef]).map(({ name }) => name));

/** Each platform's limits, as docs/guides/platforms.md gives them. */
const LIMITS = {
  traefik(manifests) {
    expect(manifests.all('Ingress').map(({ spec }) => spec.ingressClassName)).toEqual(['traefik']);
  },
  'envoy-gateway'(manifests) {
    const { maxConnections } = JSON.parse(readFileSync(`${ROOT}/${CHART}/files/settings.json`, 'utf8'));
    expect(targetsOf(manifests, 'BackendTrafficPolicy').sort()).toEqual(
      manifests
        .all('HTTPRoute')
        .map(({ metadata }) => metadata.name)
        .sort(),
    );
    for (const { spec } of manifests.all('BackendTrafficPolicy')) {
      expect(spec.circuitBreaker.maxConnections).toBeGreaterThan(maxConnections.default);
      expect(spec.circuitBreaker.maxParallelRequests).toBeGreaterThan(maxConnections.default);
    }
  },
  gke(manifests) {
    const routes = manifests.routes();
    // At worst a prefix is two matches: the path itself, and what lies under it.
    expect(routes.length * 2).toBeLessThanOrEqual(1000);
    for (const { spec } of manifests.all('HTTPRoute')) expect(spec.rules[0]).not.toHaveProperty('timeouts');
    for (const { service } of routes) expect([undefined, 'HTTP']).toContain(service.spec.ports[0].appProtocol);
    expect(targetsOf(manifests, 'GCPBackendPolicy').sort()).toEqual(routes.map(({ name }) => name).sort());
    const { terminationGracePeriodSeconds } = manifests.workload('proxy').spec.template.spec;
    for (const { spec } of manifests.all('GCPBackendPolicy'))
      expect(spec.default.connectionDraining.drainingTimeoutSec).toBeGreaterThanOrEqual(terminationGracePeriodSeconds);
  },
  aws(manifests) {
    const hosts = manifests.all('Ingress').map(({ metadata: { annotations }, spec: { rules, tls } }) => {
      const listeners = JSON.parse(annotations['alb.ingress.kubernetes.io/listen-ports']);
      // Each path is a target group, and a rule on every listener.
      expect(rules.flatMap(({ http }) => http.paths).length * listeners.length).toBeLessThanOrEqual(100);
      expect(tls[0].hosts).toEqual([rules[0].host]);
      return rules[0].host;
    });
    expect(hosts).toEqual(['play', 'play-1', 'play-2', 'play-3'].map((label) => `${label}.example.com`));
  },
};

test('each platform has limits here, and its file says whether it was run', () => {
  const folder = `${ROOT}/${CHART}/platforms`;
  expect(readdirSync(folder)).toEqual(
    Object.keys(LIMITS)
      .sort()
      .map((name) => `${name}.yaml`),
  );
  for (const file of readdirSync(folder))
    expect(readFileSync(`${folder}/${file}`, 'utf8')).toMatch(/^# (Run|Only read): /m);
});

describe.skipIf(lacksPrograms('helm'))('the chart', () => {
  test.for(Object.keys(LIMITS))(
    `on %s reaches each of ${PROXIES} proxies, within the limits`,
    { timeout: 120_000 },
    async (name) => {
      const manifests = await render({ ...PARENTS, proxy: { maxReplicas: PROXIES } }, platform(name));
      const routes = manifests.routes();
      const reached = ({ hostname, pathname }) =>
        routes.find(({ host, path }) => host === hostname && pathname.startsWith(path)).service;
      const pods = (await advertisedUrls(manifests)).map(
        (url) => reached(new URL(url)).spec.selector['statefulset.kubernetes.io/pod-name'],
      );
      expect(pods).toEqual(Array.from({ length: PROXIES }, (_, index) => `kiwano-proxy-${index}`));
      expect(reached(new URL('https://play.example.com/v1/connect')).metadata.name).toBe('kiwano-allocator');

      LIMITS[name](manifests);
      for (const { spec } of manifests.all('HTTPRoute')) expect(spec.rules.length).toBeLessThanOrEqual(16);
      for (const object of manifests.all(...Object.keys(MODELS))) checkSchema(object);
      const names = manifests.objects.map(({ kind, metadata }) => `${kind} ${metadata.name}`);
      expect(new Set(names).size).toBe(names.length);
      // Helm keeps a release zipped in a Secret of at most 1 MiB, in base64 and beside the chart's own files.
      expect(gzipSync(JSON.stringify(manifests.objects)).length).toBeLessThan(2 ** 18);
    },
  );

  test('has only custom resources whose schemas are checked, and the check finds wrong fields', async () => {
    const manifests = await render(
      { httpRoute: { enabled: true, ...PARENTS.httpRoute }, ingress: { enabled: false } },
      PRODUCTION,
    );
    const builtIn = /^(v1|(apps|policy|autoscaling|networking\.k8s\.io)\/v\d)$/;
    const custom = manifests.objects.filter(({ apiVersion }) => !builtIn.test(apiVersion));
    expect(new Set(custom.map(({ kind }) => kind))).toEqual(
      new Set(['HTTPRoute', 'ScaledObject', 'ServiceMonitor', 'PrometheusRule']),
    );
    for (const object of custom) {
      checkSchema(object);
      expect(() => checkSchema({ ...object, spec: { ...object.spec, misspelt: 1 } })).toThrow('has no spec.misspelt');
    }
    const [scaler] = manifests.all('ScaledObject');
    expect(() => checkSchema({ ...scaler, spec: { ...scaler.spec, minReplicaCount: '2' } })).toThrow('must be integer');
  });

  test('gives the Services that clients reach their annotations and IP families, and no others', async () => {
    const service = { annotations: { 'cloud.google.com/neg': '{"ingress": true}' }, ipFamilyPolicy: 'PreferDualStack' };
    const manifests = await render({ ...ANONYMOUS, service, proxy: { maxReplicas: 2 } });
    const changed = manifests
      .all('Service')
      .filter(({ metadata, spec }) => metadata.annotations || spec.ipFamilyPolicy);
    expect(changed).toMatchObject(
      ['allocator', 'proxy-0', 'proxy-1'].map((suffix) => ({
        metadata: { name: `kiwano-${suffix}`, annotations: service.annotations },
        spec: { ipFamilyPolicy: service.ipFamilyPolicy },
      })),
    );
  });

  test('restarts no proxy when more proxies bring more hosts', async () => {
    const [few, many] = await Promise.all(
      [8, 100].map((maxReplicas) => render({ proxy: { maxReplicas } }, platform('aws'))),
    );
    expect([few, many].map((manifests) => manifests.all('Ingress').length)).toEqual([1, 2]);
    expect(many.workload('proxy').spec.template).toEqual(few.workload('proxy').spec.template);
  });
});
