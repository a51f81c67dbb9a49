import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { PATIENTLY } from '../support/processes.ts';
import { CHART, PRODUCTION, ROLES, roleOf, secret } from './chart.ts';
import { CONTROL_PLANE_PROGRAMS, ControlPlane } from './control-plane.ts';
import { lacksPrograms } from './programs.ts';

const DEFAULTS = ['--set', 'auth.anonymous=true'];

describe.skipIf(lacksPrograms('helm', 'helm3', ...CONTROL_PLANE_PROGRAMS))('on a real API server', () => {
  let cluster: ControlPlane;
  beforeAll(() => {
    cluster = new ControlPlane();
    return cluster.start();
  }, 150_000);
  afterAll(() => cluster.workshop.close());

  async function release(program, namespace, values) {
    await cluster.addNamespace(namespace);
    const helm = (...args) => cluster.run(program, [...args, '--namespace', namespace]);
    const state = () => cluster.get(namespace, 'deployments,statefulsets,secrets,configmaps');
    await helm('install', 'kiwano', CHART, ...values);
    return { helm, state, upgrade: (...args) => helm('upgrade', 'kiwano', CHART, ...values, ...args) };
  }

  const templates = (state) => Object.fromEntries(ROLES.map((role) => [role, state.workload(role).spec.template]));
  const changed = (before, after) =>
    ROLES.filter((role) => JSON.stringify(templates(before)[role]) !== JSON.stringify(templates(after)[role]));

  test.for([
    ['helm', 'default', DEFAULTS],
    ['helm', 'production', PRODUCTION],
    ['helm3', 'default', DEFAULTS],
    ['helm3', 'production', PRODUCTION],
  ])('%s installs, upgrades and rolls back the %s values', { timeout: 120_000 }, async ([program, name, values]) => {
    const namespace = `${program}-${name}`;
    const { helm, state, upgrade } = await release(program, namespace, values);
    const installed = await state();

    // Pod Security judges pods, so each workload must really get one.
    const admitted = async () => new Set((await cluster.get(namespace, 'pods')).objects.map(roleOf));
    await expect.poll(admitted, PATIENTLY).toEqual(new Set(name === 'default' ? [...ROLES, 'redis'] : ROLES));
    const strictly = ['apply', '--dry-run=server', '--validate=strict', '--namespace', namespace, '--filename', '-'];
    await cluster.run('kubectl', strictly, await helm('get', 'hooks', 'kiwano'));
    if (program === 'helm') await cluster.run('kubectl', strictly, await helm('get', 'manifest', 'kiwano'));

    await upgrade('--set', 'settings.splitAt=1000000');
    const upgraded = await state();
    expect(changed(installed, upgraded)).toEqual(['dispatcher', 'shard']);
    expect(upgraded.named('ConfigMap', 'kiwano-shard').data.KIWANO_SPLIT_AT).toBe('1000000');

    await helm('rollback', 'kiwano', '1');
    const restored = await state();
    expect(templates(restored)).toEqual(templates(installed));
    expect(restored.named('ConfigMap', 'kiwano-shard').data).toEqual(installed.named('ConfigMap', 'kiwano-shard').data);

    const [generated, ...later] = [installed, upgraded, restored].map((one) => one.named('Secret', 'kiwano')?.data);
    expect(Object.keys(generated ?? {})).toEqual(
      name === 'default' ? ['api-key', 'fleet-secret', 'redis-password'] : [],
    );
    expect(later).toEqual([generated, generated]);
  });

  test('a node drain never evicts the bundled Redis and a proxy together', async () => {
    await release('helm', 'drained', DEFAULTS);
    const kubectl = (args, input?) => cluster.run('kubectl', [...args, '--namespace', 'drained'], input);
    const pods = async () =>
      (await cluster.get('drained', 'pods')).objects.filter((pod) => ['proxy', 'redis'].includes(roleOf(pod)));
    const evict = (name) => {
      const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name } };
      const path = `/api/v1/namespaces/drained/pods/${name}/eviction`;
      return cluster.run('kubectl', ['create', '--raw', path, '--filename', '-'], JSON.stringify(eviction));
    };
    const budget = async () =>
      (await cluster.get('drained', 'pdb')).named('PodDisruptionBudget', 'kiwano-proxy').status;

    await expect.poll(pods, PATIENTLY).toHaveLength(3);
    const names = (await pods()).map(({ metadata }) => metadata.name);
    const ready = JSON.stringify({ status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] } });
    for (const name of names) await kubectl(['patch', 'pod', name, '--subresource=status', '--patch', ready]);
    await expect.poll(budget, PATIENTLY).toMatchObject({ expectedPods: 3, disruptionsAllowed: 1 });
    await evict('kiwano-proxy-0');
    await expect(evict(names.find((name) => name.includes('redis')))).rejects.toThrow('disruption budget');
  });

  test('the namespaces do refuse a pod that is not restricted', async () => {
    await cluster.addNamespace('control');
    const spec = { containers: [{ name: 'plain', image: 'plain' }] };
    const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'plain' }, spec };
    await expect(cluster.apply('control', pod)).rejects.toThrow('violates PodSecurity "restricted');
  });

  test('a change of k needs consent, and then replaces the shards, as does its rollback', async () => {
    const { helm, state, upgrade } = await release('helm', 'reshaped', DEFAULTS);
    const shards = async () =>
      (await state()).all('Deployment').flatMap((one) => (roleOf(one) === 'shard' ? one.metadata.name : []));
    await expect(upgrade('--set', 'settings.k=2')).rejects.toThrow('--set shard.allowRestart=true');
    const before = await state();
    await upgrade('--set', 'settings.k=2,shard.allowRestart=true');
    expect(changed(before, await state())).not.toContain('proxy');
    expect(await shards()).toEqual(['kiwano-shard-plane-k2']);
    await helm('rollback', 'kiwano', '1');
    expect(await shards()).toEqual(['kiwano-shard-plane-k3']);
  });

  test("an upgrade restarts the proxies when the rules' ConfigMap has changed, and an image is admitted", async () => {
    const values = [...DEFAULTS, '--set', 'rules.file=rules.js,rules.existingConfigMap=rules'];
    const { state, upgrade } = await release('helm', 'ruled', values);
    const before = await state();
    const data = { 'rules.js': 'export default {};' };
    await cluster.apply('ruled', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'rules' }, data });
    await upgrade();
    expect(changed(before, await state())).toEqual(['proxy']);

    await upgrade('--set', 'rules.existingConfigMap=,rules.image=rules:1');
    const { spec } = templates(await state()).proxy;
    await cluster.apply('ruled', { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'with-image' }, spec });
  });

  test('an upgrade restarts those whose existing Secret has changed', async () => {
    const { state, upgrade } = await release('helm', 'rotated', ['--set', 'auth.existingSecret=tokens']);
    await cluster.apply('rotated', secret('tokens', { 'jwt-secret': 'old' }));
    await upgrade();
    const before = await state();
    await cluster.apply('rotated', secret('tokens', { 'jwt-secret': 'new' }));
    await upgrade();
    expect(changed(before, await state())).toEqual(['proxy']);
  });
});
