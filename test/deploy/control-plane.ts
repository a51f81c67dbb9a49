import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { freePort } from '@kiwano/runtime/testing';
import { expect } from 'vitest';
import { PATIENTLY } from '../support/processes.ts';
import { Manifests } from './chart.ts';
import { run, until, Workshop } from './programs.ts';

export const CONTROL_PLANE_PROGRAMS = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kubectl'];

/** Stand-ins for the definitions that operators bring. They take any fields. */
const CUSTOM_KINDS = [
  ['monitoring.coreos.com', 'v1', 'ServiceMonitor'],
  ['monitoring.coreos.com', 'v1', 'PrometheusRule'],
  ['keda.sh', 'v1alpha1', 'ScaledObject'],
].map(([group, name, kind]) => {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const versions = [{ name, served: true, storage: true, schema }];
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope: 'Namespaced', names: { kind, plural }, versions },
  };
});

const flags = (values) => Object.entries(values).map(([name, value]) => `--${name}=${value}`);

/** A real Kubernetes on loopback, without nodes: pods are admitted, and stay Pending. */
export class ControlPlane {
  readonly workshop = new Workshop();
  #kubeconfig: string;

  async start() {
    const { workshop } = this;
    const [clientPort, peerPort, port] = await Promise.all([freePort(), freePort(), freePort()]);
    const etcdUrl = `http://127.0.0.1:${clientPort}`;
    const etcdFlags = {
      'data-dir': `${workshop.folder}/etcd`,
      'listen-client-urls': etcdUrl,
      'advertise-client-urls': etcdUrl,
      'listen-peer-urls': `http://127.0.0.1:${peerPort}`,
      'unsafe-no-fsync': true,
    };
    workshop.start(['etcd', ...flags(etcdFlags)]);

    const token = randomUUID();
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    const keyFile = workshop.write('accounts.key', privateKey.export({ type: 'sec1', format: 'pem' }));
    const serverFlags = {
      'etcd-servers': etcdUrl,
      'bind-address': '127.0.0.1',
      'advertise-address': '127.0.0.1',
      'secure-port': port,
      'endpoint-reconciler-type': 'none',
      'cert-dir': workshop.folder,
      'token-auth-file': workshop.write('tokens.csv', `${token},admin,admin,system:masters\n`),
      'authorization-mode': 'RBAC',
      'service-cluster-ip-range': '10.96.0.0/16',
      'service-account-issuer': 'https://kubernetes.default.svc',
      'service-account-key-file': keyFile,
      'service-account-signing-key-file': keyFile,
    };
    const server = workshop.start(['kube-apiserver', ...flags(serverFlags)]);

    const cluster = { server: `https://127.0.0.1:${port}`, 'certificate-authority': 'apiserver.crt' };
    const kubeconfig = {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'test', cluster }],
      users: [{ name: 'test', user: { token } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
      'current-context': 'test',
    };
    this.#kubeconfig = workshop.write('kubeconfig', JSON.stringify(kubeconfig));
    const readiness = () => this.run('kubectl', ['get', '--raw', '/readyz']).catch(() => server.output.slice(-2000));
    await until(readiness, 'ok', 100_000);

    const controllers = ['deployment', 'replicaset', 'statefulset', 'serviceaccount', 'disruption'].map(
      (name) => `${name}-controller`,
    );
    const managerFlags = { kubeconfig: this.#kubeconfig, 'leader-elect': false, 'secure-port': 0, controllers };
    workshop.start(['kube-controller-manager', ...flags(managerFlags)]);
    await this.apply('default', ...CUSTOM_KINDS);
    // `kubectl wait` can fail at once on a definition that has no conditions yet.
    const established = () => this.run('kubectl', ['wait', '--for=condition=Established', 'crd', '--all']);
    await until(() => established().then(() => true), true);
  }

  run(program: string, args: string[], input = '') {
    const { folder } = this.workshop;
    return run(program, args, { input, env: { KUBECONFIG: this.#kubeconfig, KUBECACHEDIR: `${folder}/cache` } });
  }

  apply(namespace: string, ...items) {
    const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
    return this.run('kubectl', ['apply', '--namespace', namespace, '--filename', '-'], list);
  }

  async get(namespace: string, kinds: string) {
    const { items } = JSON.parse(await this.run('kubectl', ['get', kinds, '--namespace', namespace, '--output=json']));
    return new Manifests(items);
  }

  /** One that enforces the restricted Pod Security level. */
  async addNamespace(name: string) {
    const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
    await this.apply(name, { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } });
    await expect.poll(async () => (await this.get(name, 'serviceaccounts')).objects, PATIENTLY).toHaveLength(1);
  }
}
