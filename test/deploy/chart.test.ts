import { describe, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { ANONYMOUS, CHART, PRODUCTION, ROLES, render, roleOf, selects } from './chart.ts';
import { lacksPrograms, run } from './programs.ts';

const GATEWAY = { ingress: { enabled: false }, httpRoute: { enabled: true, parentRefs: [{ name: 'gateway' }] } };
const ROUTED = { publicUrl: 'https://play.example.com', ingress: { enabled: true } };

describe.skipIf(lacksPrograms('helm', 'helm3'))('the chart', () => {
  test.for([
    ['helm', 'v4.'],
    ['helm3', 'v3.'],
  ])('passes the lint of %s, which is %s', async ([program, version]) => {
    expect(await run(program, ['version', '--short'])).toContain(version);
    for (const values of [['--set', 'auth.anonymous=true'], PRODUCTION]) {
      expect(await run(program, ['lint', '--strict', CHART, ...values])).toContain('0 chart(s) failed');
    }
  });

  test('without an access setting, it says what to set', async () => {
    await expect(render()).rejects.toThrow('--set auth.anonymous=true');
  });

  test.for([
    ['auth.anonymous cannot stand beside', { auth: { anonymous: true, jwksUrl: 'https://example.com/keys' } }],
    ['jwtSecret', { auth: { anonymous: false, jwtSecret: 'short' } }],
    ['replicaz', { shard: { replicaz: 3 } }],
    ['settings.splitat is unknown', { settings: { splitat: 3 } }],
    ['settings.apiKey is unknown', { settings: { apiKey: 'in the open' } }],
    ['replicas', { proxy: { replicas: 1 } }],
    ['above proxy.maxReplicas', { proxy: { replicas: 9 } }],
    ['Set publicUrl', { ingress: { enabled: true } }],
    ['publicUrl needs routes', { publicUrl: ROUTED.publicUrl }],
    ['twice settings.pingIntervalMs', { ...ROUTED, ingress: { enabled: true, idleTimeoutSeconds: 20 } }],
    ['url', { redis: { url: 'redis://user:password@redis' } }],
    ['starts with rediss://', { redis: { url: 'redis://redis', tls: { existingSecret: 'ca' } } }],
    ['Redis Cluster needs', { redis: { cluster: { enabled: true } } }],
    ['cannot go with', { redis: { url: 'redis://a', cluster: { enabled: true }, sentinel: { name: 'main' } } }],
    ['Remove one of the two', { secrets: { existingSecret: 'keys', apiKey: 'key' } }],
    ['Set rules.file', { rules: { image: 'rules:1' } }],
    ['needs exactly one of', { rules: { file: 'rules.js' } }],
    ['needs exactly one of', { rules: { file: 'rules.js', image: 'rules:1', existingConfigMap: 'rules' } }],
    ['rules.files has no main.js', { rules: { file: 'main.js', files: { 'rules.js': '' } } }],
    ['file', { rules: { file: '../rules.js', image: 'rules:1' } }],
    ['A backend needs', { backend: { url: 'https://example.com/hooks' } }],
    ['secrets.revisions names tokens', { secrets: { revisions: { tokens: 2 } } }],
    ['ingress.proxiesPerHost needs', { ingress: { proxiesPerHost: 90 } }],
    ['2GB is not a quantity', { shard: { resources: { limits: { memory: '2GB' } } } }],
    ['needs KEDA', { shard: { autoscaling: { enabled: true } } }],
  ])('refuses values with "%s"', async ([message, values]) => {
    await expect(render({ ...ANONYMOUS, ...values })).rejects.toThrow(message);
  });

  test.for([
    ['an Ingress', {}],
    ['the Gateway API', GATEWAY],
  ])('with %s, the URL of every proxy that can exist leads to it alone', async ([, values]) => {
    const manifests = await render(values, PRODUCTION);
    const { metadata, spec } = manifests.workload('proxy');
    const advertised = spec.template.spec.containers[0].env.find(({ name }) => name === 'KIWANO_ADVERTISE').value;
    const reached = ({ hostname, pathname }) =>
      manifests.routes().find(({ host, path }) => host === hostname && pathname.startsWith(path)).service;
    expect(advertised).toMatch(/^wss:/);
    expect(reached(new URL('https://play.example.com/v1/connect')).metadata.name).toBe('kiwano-allocator');
    for (let index = 0; index < manifests.all('HorizontalPodAutoscaler')[0].spec.maxReplicas; index++) {
      const { selector, publishNotReadyAddresses } = reached(new URL(advertised.replace('$(POD_INDEX)', index))).spec;
      // Some ingresses cut the connections of a pod that leaves its Service, as a draining proxy otherwise would.
      expect(publishNotReadyAddresses).toBe(true);
      expect(selector).toEqual({ 'statefulset.kubernetes.io/pod-name': `${metadata.name}-${index}` });
    }
  });

  test('every role has its budget, spread and grace period, and no service links', async () => {
    const manifests = await render({ settings: { drainTimeoutMs: 90_500 } }, PRODUCTION);
    for (const role of ROLES) {
      const { metadata, spec } = manifests.workload(role).spec.template;
      const covering = ({ matchLabels }) => selects(matchLabels, metadata.labels);
      const sleepSeconds = spec.containers[0].lifecycle?.preStop.sleep.seconds ?? 0;
      expect(sleepSeconds > 0).toBe(role === 'allocator');
      expect(spec.terminationGracePeriodSeconds).toBeGreaterThan(sleepSeconds + 90.5 + 5);
      expect(spec.enableServiceLinks).toBe(false);
      expect(spec.topologySpreadConstraints.filter(({ labelSelector }) => covering(labelSelector))).toHaveLength(2);
      expect(manifests.all('PodDisruptionBudget').filter(({ spec }) => covering(spec.selector))).toHaveLength(1);
      expect(spec.containers[0].image).toMatch(new RegExp(`:${manifest.version}$`));
    }
  });

  test('the network policies admit the fleet, and outsiders only to the public ports', async () => {
    const manifests = await render(ANONYMOUS);
    const labelsOf = (role) => manifests.workload(role)?.spec.template.metadata.labels ?? {};
    const admits = (from, to, port) =>
      manifests
        .all('NetworkPolicy')
        .find(({ spec }) => selects(spec.podSelector.matchLabels, labelsOf(to)))
        .spec.ingress.filter(({ ports }) => ports[0].port === port)
        .some((rule) => rule.from?.some((peer) => selects(peer.podSelector.matchLabels, labelsOf(from))) ?? true);
    for (const [to, port] of Object.entries({ shard: 7400, dispatcher: 7400, redis: 6379 })) {
      expect([...ROLES, 'outsider'].filter((from) => admits(from, to, port))).toEqual(ROLES);
    }
    expect(ROLES.filter((to) => admits('outsider', to, 7400))).toEqual(['allocator', 'proxy']);
  });

  test("a role's own pod values beat the common ones, and lists and zeros reach the settings", async () => {
    const manifests = await render({
      ...ANONYMOUS,
      pod: { nodeSelector: { pool: 'any' }, securityContext: { runAsUser: null } },
      shard: { pod: { nodeSelector: { pool: 'fast' } } },
      settings: { hopHz: [30, 5, 0.5], lingerMs: 0 },
    });
    const pods = ROLES.map((role) => manifests.workload(role).spec.template.spec);
    expect(pods.map(({ nodeSelector }) => nodeSelector.pool)).toEqual(['any', 'any', 'any', 'fast']);
    expect(pods[0].securityContext).not.toHaveProperty('runAsUser');
    const { data } = manifests.named('ConfigMap', 'kiwano-shard');
    expect(data).toMatchObject({ KIWANO_HOP_HZ: '30,5,0.5', KIWANO_LINGER_MS: '0' });
  });

  test('the bundled Redis appends every write to a volume that it may write, and that outlasts the release', async () => {
    const manifests = await render({ ...ANONYMOUS, redis: { bundled: { storage: { className: 'fast' } } } });
    const { containers, volumes, securityContext } = manifests.workload('redis').spec.template.spec;
    const { args, volumeMounts } = containers[0];
    expect(args.join(' ')).toContain(
      `--dir ${volumeMounts[0].mountPath} --save  --appendonly yes --appendfsync always`,
    );
    expect(securityContext.fsGroup).toBe(securityContext.runAsGroup);
    expect(manifests.named('PersistentVolumeClaim', volumes[0].persistentVolumeClaim.claimName)).toMatchObject({
      metadata: { annotations: { 'helm.sh/resource-policy': 'keep' } },
      spec: { storageClassName: 'fast' },
    });
  });

  test.for([
    ['values', (text) => ({ files: { 'rules.js': text } })],
    ['an image', (tag) => ({ image: `rules:${tag}` })],
  ])('a change of rules from %s rolls the proxies alone', async ([, source]) => {
    const [before, after] = await Promise.all(
      ['1', '2'].map((version) => render({ ...ANONYMOUS, rules: { file: 'rules.js', ...source(version) } })),
    );
    const template = (manifests, role) => JSON.stringify(manifests.workload(role).spec.template);
    expect(ROLES.filter((role) => template(before, role) !== template(after, role))).toEqual(['proxy']);
  });

  test('every role is told of a Redis Cluster', async () => {
    const redis = { url: 'redis://a:6379', cluster: { enabled: true, addresses: ['b:6379', 'c:6379'] } };
    const manifests = await render({ ...ANONYMOUS, redis });
    for (const role of ROLES)
      expect(manifests.named('ConfigMap', `kiwano-${role}`).data).toMatchObject({
        KIWANO_REDIS_CLUSTER: 'true',
        KIWANO_REDIS_CLUSTER_NODES: 'b:6379,c:6379',
      });
  });

  test("rules from an image are copied to where the proxy reads them, and the backend's secret is its alone", async () => {
    const rules = { file: 'src/rules.ts', image: 'rules:1' };
    const backend = { url: 'https://example.com/hooks', existingSecret: 'hooks' };
    const manifests = await render({ rules, backend }, PRODUCTION);
    const podOf = (role) => manifests.workload(role).spec.template.spec;
    const { initContainers, containers, volumes } = podOf('proxy');
    const { command, volumeMounts } = initContainers.find(({ image }) => image === rules.image);
    expect(command.at(-1)).toBe(volumeMounts[0].mountPath);
    expect(containers[0].volumeMounts).toContainEqual({ ...volumeMounts[0], readOnly: true });
    expect(volumes).toContainEqual({ name: volumeMounts[0].name, emptyDir: {} });
    expect(manifests.named('ConfigMap', 'kiwano-proxy').data.KIWANO_RULES).toBe(`${command.at(-1)}/src/rules.ts`);

    const secretOf = (role) => podOf(role).containers[0].env.find(({ name }) => name === 'KIWANO_BACKEND_SECRET');
    expect(ROLES.filter(secretOf)).toEqual(['proxy']);
    expect(secretOf('proxy').valueFrom.secretKeyRef).toMatchObject({ name: 'hooks', key: 'backend-secret' });
  });

  test.for([
    ['256Mi', 256],
    ['1.5Gi', 1536],
    ['1G', 953],
    [4294967296, 4096],
  ])('a memory limit of %s holds the whole heap, with room to spare', async ([memory, limitMiB]) => {
    const manifests = await render({ ...ANONYMOUS, shard: { resources: { limits: { memory } } } });
    const { NODE_OPTIONS } = manifests.named('ConfigMap', 'kiwano-shard').data;
    const heapMiB = await run(process.execPath, ['--print', 'v8.getHeapStatistics().heap_size_limit / 2 ** 20'], {
      env: { NODE_OPTIONS },
    });
    expect(Number(heapMiB)).toBeGreaterThanOrEqual(limitMiB / 2);
    expect(Number(heapMiB)).toBeLessThanOrEqual(limitMiB * 0.75 - 64);
  });

  test('without a memory limit, Node sizes its own heap', async () => {
    const manifests = await render({ ...ANONYMOUS, shard: { resources: { limits: null } } });
    expect(manifests.named('ConfigMap', 'kiwano-shard').data).not.toHaveProperty('NODE_OPTIONS');
  });

  test('every alert has the namespace of the release', async () => {
    const { rules } = (await render({}, PRODUCTION)).all('PrometheusRule')[0].spec.groups[0];
    expect(new Set(rules.map(({ labels }) => `${labels.namespace} ${labels.severity}`))).toEqual(
      new Set(['game critical', 'game warning']),
    );
  });

  test('without a look at the cluster, a new revision of a Secret rolls the roles that read it', async () => {
    const [before, after] = await Promise.all(
      [1, 2].map((revision) => render({ secrets: { revisions: { 'kiwano-tokens': revision } } }, PRODUCTION)),
    );
    const template = (manifests, role) => JSON.stringify(manifests.workload(role).spec.template);
    expect(ROLES.filter((role) => template(before, role) !== template(after, role))).toEqual(['proxy']);
  });

  test('the longest release name gives valid names', async () => {
    const manifests = await render({}, PRODUCTION, 'a'.repeat(53));
    for (const object of manifests.objects) expect(object.metadata.name.length, roleOf(object)).toBeLessThanOrEqual(52);
  });
});
